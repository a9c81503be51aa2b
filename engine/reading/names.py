"""What people call their columns."""

import re
import unicodedata

# Each list has tiers, the surest first.
TEXT = [
    "text texts texte texto testo tekst текст 文本 テキスト 텍스트",
    "sentence sentences review reviews tweet tweets message messages comment comments utterance content body "
    "document sms phrase satz frase kommentar nachricht rezension commentaire avis comentario reseña mensaje "
    "recensione отзыв сообщение комментарий 评论 内容 本文",
    "question query headline post feedback description abstract paragraph article input prompt",
    "title summary",
]
LABEL = [
    "label labels étiquette etiqueta etichetta метка 标签 ラベル",
    "class category categories sentiment target intent polarity klasse kategorie classe catégorie clase "
    "categoría categoria класс категория 类别",
    "emotion topic tag y gold genre",
    "rating stars score type",
]
# A word that makes "review id" or "sentiment confidence" something other than a review or a sentiment.
OTHER = (
    "id ids idx index no nr number num key uuid url link date time timestamp created year author user "
    "username length len count confidence probability prob reason coord location unnamed"
)
# Values so common as labels that a row which holds one is not a header.
LABEL_VALUES = "pos neg neu positive negative neutral ham spam good bad true false"

TEXT_TIER = {name: tier for tier, names in enumerate(TEXT) for name in names.split()}
LABEL_TIER = {name: tier for tier, names in enumerate(LABEL) for name in names.split()}
OTHER_WORDS = frozenset(OTHER.split())
COMMON_LABELS = frozenset(LABEL_VALUES.split())


def fold(name: str) -> str:
    """A name without the differences that people don't mean: case, spacing, full-width letters."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("\ufeff", "").casefold().split())


def words(name: str) -> list[str]:
    """The words of a name such as `review_text`, `reviewText` or `Sentence 1`."""
    return re.findall(r"[^\W\d_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def could_be_name(cell: str) -> bool:
    return len(cell) <= 40 and len(cell.split()) <= 4 and not cell.endswith((".", "!", "?", "。"))


def names_something_else(name: str) -> bool:
    return not OTHER_WORDS.isdisjoint(words(name))


def numbers_labels(name: str) -> bool:
    """Such as "Class Index" or `label_id`."""
    parts = words(name)
    return len(parts) == 2 and parts[0] in LABEL_TIER and parts[1] in ("id", "idx", "index", "num", "number")


def rank(name: str, tiers: dict[str, int]) -> tuple[int, bool] | None:
    """How surely a name is one of `tiers`, lowest first: its tier, and whether it has other words too."""
    parts = words(name)
    found = [tiers[part] for part in parts if part in tiers]
    if not found or not could_be_name(name) or names_something_else(name):
        return None
    return min(found), len(parts) > 1


def text_rank(name: str) -> tuple[int, bool] | None:
    """`rank` as a name for texts, which "label text", "review score" and "message type" are not."""
    as_label = rank(name, LABEL_TIER)
    if as_label and (as_label[0] == 0 or words(name)[-1] in LABEL_TIER):
        return None
    return rank(name, TEXT_TIER)


def is_known(name: str) -> bool:
    """Whether a cell is a column's name and little else. "Great review" is too free to count."""
    parts = words(name)
    known = [part in TEXT_TIER or part in LABEL_TIER or part in OTHER_WORDS for part in parts]
    plain = bool(parts) and (all(known) or (name.isidentifier() and any(known)))
    return plain and could_be_name(name) and not OTHER_WORDS.issuperset(parts)
