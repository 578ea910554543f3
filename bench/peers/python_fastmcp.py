from fastmcp import FastMCP

server = FastMCP("hello")


@server.tool
def say_hello(name: str) -> dict[str, str]:
    """Greet a person."""
    return {"message": f"Hello, {name}! Welcome to Gemini CLI Tools."}


server.run(show_banner=False)
