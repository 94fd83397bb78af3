"""Take ids ahead of the rows that will have them."""

from collections.abc import Sequence

from sqlalchemy import Table, text
from sqlalchemy.orm import Session


def reserve_ids(session: Session, table: Table, count: int) -> Sequence[int]:
    """In ascending order. Once the transaction has committed, no other row gets one of them."""
    given = {"name": table.name, "count": count}
    if session.get_bind().dialect.name == "postgresql":
        sequence = "pg_get_serial_sequence(:name, 'id')"
        taken = f"SELECT nextval({sequence}) FROM generate_series(1, :count)"
        return sorted(session.scalars(text(taken), given))
    # A table that has never had a row is not listed yet.
    listed = (
        "INSERT INTO sqlite_sequence SELECT :name, 0 "
        "WHERE :name NOT IN (SELECT name FROM sqlite_sequence)"
    )
    session.execute(text(listed), given)
    raised = "UPDATE sqlite_sequence SET seq = seq + :count WHERE name = :name RETURNING seq"
    last: int = session.scalars(text(raised), given).one()
    return range(last - count + 1, last + 1)
