"""What people call their columns."""

import re
import unicodedata

# Each list is divided into tiers. The names in the first tier are the most certain.
TEXT_TIERS = [
    "text texts texte texto testo tekst текст 文本 テキスト 텍스트",
    "sentence sentences review reviews tweet tweets message messages comment comments utterance content body "
    "document sms phrase satz frase kommentar nachricht rezension commentaire avis comentario reseña mensaje "
    "recensione отзыв сообщение комментарий 评论 内容 本文",
    "question query headline post feedback description abstract paragraph article input prompt",
    "title summary",
]
LABEL_TIERS = [
    "label labels étiquette etiqueta etichetta метка 标签 ラベル",
    "class category categories sentiment target intent polarity klasse kategorie classe catégorie clase "
    "categoría categoria класс категория 类别",
    "emotion topic tag y gold",
    "rating stars score",
    "genre type",
]
# A word that makes "review id" or "sentiment confidence" something other than a review or a sentiment.
OTHER = (
    "id ids idx index no nr number num key uuid url link date time timestamp created year author user "
    "username length len count confidence probability prob reason coord location unnamed"
)
# Values so common as labels that a row which holds one is not a header.
LABEL_VALUES = "pos neg neu positive negative neutral ham spam good bad true false"

TEXT = {name: tier for tier, names in enumerate(TEXT_TIERS) for name in names.split()}
LABEL = {name: tier for tier, names in enumerate(LABEL_TIERS) for name in names.split()}
UNKNOWN = 9, True  # the rank of any other name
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


def names_no_data(name: str) -> bool:
    """Such as "review id" or "user", but not "Class Index", which numbers the labels."""
    parts = words(name)
    numbered = len(parts) == 2 and parts[0] in LABEL and parts[1] in ("id", "idx", "index", "num", "number")
    return not numbered and not OTHER_WORDS.isdisjoint(parts)


def rank(name: str, tiers: dict[str, int]) -> tuple[int, bool]:
    """How well a name matches `tiers`, where lower is better: its tier, and whether it has other words."""
    parts = words(name) if could_be_name(name) else []
    found = [tiers[part] for part in parts if part in tiers]
    if not found or not OTHER_WORDS.isdisjoint(parts):
        return UNKNOWN
    return min(found), len(found) < len(parts) or name[-1].isdigit()


def text_rank(name: str) -> tuple[int, bool]:
    """`rank` as a name for texts, which "label text", "review score" and "message type" are not."""
    as_label = rank(name, LABEL)
    return (
        UNKNOWN
        if as_label != UNKNOWN and (as_label[0] == 0 or words(name)[-1] in LABEL)
        else rank(name, TEXT)
    )


def is_known(name: str) -> bool:
    """Whether a cell is a usual name for a column. "Great review" is not, since it could be a text."""
    parts = words(name) if could_be_name(name) else []
    known = [part in TEXT or part in LABEL or part in OTHER_WORDS for part in parts]
    return (all(known) or (name.isidentifier() and any(known))) and not OTHER_WORDS.issuperset(parts)


def like_known(name: str) -> bool:
    """Such as "Customer comment" or "user", which could also be short texts."""
    partly = len(words(name)) == 2 and min(rank(name, TEXT), rank(name, LABEL)) != UNKNOWN
    return partly or (len(name) > 2 and fold(name) in OTHER_WORDS)
