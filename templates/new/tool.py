def tool_name(text: str, times: int = 2) -> dict:
    """Say here what the tool does and when to use it: the model reads this.

    Args:
        text: The text to repeat.
        times: How many times.

    @example {"text": "hi"} => {"result": "hihi"}
    """
    return {"result": text * times}
