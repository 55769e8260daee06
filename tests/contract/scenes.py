ERROR = "ModuleNotFoundError: No module named 'zanzibar'"
FAILURE = f'Traceback (most recent call last):\n  File "build.py", line 1\n{ERROR}'


def teach(memory):
    """A session in which one command cures a missing module."""
    session = memory.session()
    session.ran("python build.py", FAILURE, 1)
    session.ran("pip install zanzibar", "done", 0)
    session.ran("python build.py", "built", 0)
    session.end()
    return session
