"""The bodies of requests and replies, as OpenAPI shows them."""

from typing import Annotated, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from keygist.documents import Keyphrase
from keygist.models.job import Options
from keygist.options import DEFAULT_ABSENT, DEFAULT_TOP

Count = Annotated[StrictInt, Field(ge=0, le=1000)]


class DocumentIn(BaseModel):
    """As a JSON Lines record; other fields are ignored."""

    model_config = ConfigDict(extra="allow")
    id: str | StrictInt | None = None
    title: str | None = None
    abstract: str | None = None
    text: str | None = Field(None, description="Stands for `abstract`")
    body: str | None = None


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")
    model: str | None = Field(None, description="One of `/v1/models`; by default the first")
    top: Count | Literal["auto"] = DEFAULT_TOP
    absent: Count = DEFAULT_ABSENT
    min_score: float | None = None
    diversity: float = 0.0
    min_words: StrictInt = 1
    max_words: StrictInt | None = None
    language: str | None = None
    exclude: list[str] | None = None
    vocabulary: list[str] | dict[str, list[str]] | None = None

    def options(self) -> Options:
        return cast(Options, {name: getattr(self, name) for name in Options.__annotations__})


class Request(Asked):
    documents: list[DocumentIn | str]


class Result(BaseModel):
    id: str
    keyphrases: list[Keyphrase]


class Results(BaseModel):
    results: list[Result]
    warnings: list[str] = Field(default_factory=list, description="Only if there are any")


class FileResult(Result):
    title: str
    abstract: str
    body: str


class FileResults(BaseModel):
    results: list[FileResult]
    errors: list[str] = Field(description="Bad records, which have no result")
    warnings: list[str] = Field(default_factory=list, description="Only if there are any")


class Served(BaseModel):
    name: str
    method: str
    language: str
    description: str


class Models(BaseModel):
    models: list[Served]
