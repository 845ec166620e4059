"""SQL that a partial index and its query must spell alike, or SQLite cannot use the index."""

# One that is kept in the repository is played under the same name.
IN_NIGHTLY = (
    "status = 'approved' and json_valid(body) and not coalesce(json_extract(body, '$.held_out'), 0)"
)
