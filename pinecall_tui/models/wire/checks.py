"""Fields that have a full type for mypy, and a looser check when a reply arrives."""

from typing import Annotated, Any, TypeVar

T = TypeVar("T")


class CheckedAs:
    """In `Annotated`: pydantic checks the field against this type instead of the declared one."""

    def __init__(self, shape: object) -> None:
        self.shape = shape

    def __get_pydantic_core_schema__(self, _declared: object, handler: Any) -> Any:
        return handler.generate_schema(self.shape)


# For a detail that is not worth refusing a whole reply over.
Unchecked = Annotated[T, CheckedAs(Any)]
