"""How far a student has got. The browser keeps it; the server only borrows it for a visit."""

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError


class Bookmark(BaseModel):
    model_config = ConfigDict(defer_build=True)

    card: NonNegativeInt = 0
    answered: list[NonNegativeInt] = Field(default_factory=list)
    finished: bool = False


class Progress(BaseModel):
    model_config = ConfigDict(defer_build=True)

    declined: bool = False  # the offer of a first lesson
    lessons: dict[str, Bookmark] = Field(default_factory=dict)

    @classmethod
    def restored(cls, stored: str) -> "Progress":
        try:
            return cls.model_validate_json(stored)
        except ValidationError:
            return cls()

    @property
    def is_blank(self) -> bool:
        return not (self.declined or self.lessons)
