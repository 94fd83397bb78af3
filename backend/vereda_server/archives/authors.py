"""The authors of imported work. Each is a name, and no account."""

from sqlalchemy import func

from vereda_server.models import User

_MARK = "IMPORTED "  # what people type is looked up in lower case, so it never finds one
IS_ACCOUNT = func.substr(User.name_key, 1, len(_MARK)) != _MARK


def imported_author(user_id: int, name: str) -> User:
    """Never this server's user of that name, who may be someone else."""
    return User(id=user_id, name=name, name_key=f"{_MARK}{user_id}", disabled=True)
