// The build puts this in the place of the SDK's platform module, which would bring in Ajv. The SDK
// validates only a user's answers to a server's questions with it, and dogu asks none.
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('dogu is built without the validator of the MCP SDK.');
  }
}

const { process } = globalThis;

export { process };
