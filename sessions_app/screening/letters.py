"""Turns text into sentences of plain, lower-case tokens."""

import re
import unicodedata

# Stands between clauses, and at both ends of a sentence.
EDGE = ","

_ALIKE = str.maketrans(
    "авекмнорстухѕіјԁԛԝαβεικνορτυχηµłøđðıħᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢɑɡ€",
    "abekmhopctyxsijdqwabeikvoptuxnuloddihabcdefghijklmnoprstuvwyzage",
    "'’‘`´ʼ′",
)
_UNSEEN = frozenset({"Mn", "Me", "Cf"})
_SENTENCE_END = re.compile(r"[.!?;](?=\s)|\n")
_TOKEN = re.compile(
    r"[\u3040-\u9fff]"  # scripts with no spaces, a character at a time
    r"|(?:[^\W_\u3040-\u9fff]|[@$*]|[!|#+]{1,3}(?=[^\W_])(?<=\w.))+"
    r"|[,:](?=\s)|[\u2600-\u27bf\U0001f300-\U0001faff]"
)
_LEET = str.maketrans("0134578@$!|+#", "oieastbasiit*")
_REPEAT = re.compile(r"(.)\1+")
STRETCHED = re.compile(r"(.)\1\1")


def fold(text: str) -> str:
    """Without capitals, accents, apostrophes, look-alike letters or unseen characters."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    text = unicodedata.normalize("NFKD", text.replace("´", "")).casefold()
    text = text.replace("con\u0303o", "conyo")  # without its tilde, it is a cone
    kept = [letter for letter in text if unicodedata.category(letter) not in _UNSEEN]
    return "".join(kept).translate(_ALIKE)


def tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(fold(text)) if token not in ",:"]


def sentences(text: str) -> list[list[str]]:
    found: list[list[str]] = []
    lone = False
    for part in _SENTENCE_END.split(fold(text)):
        if words := _TOKEN.findall(part.replace(": ", ", ")):
            # Full. Stops. Between. Words. do not make sentences.
            if lone and len(words) == 1:
                found[-1] += words
            elif lone:
                found[-1] += [EDGE, *words]
            else:
                found.append(words)
            lone = len(words) == 1
    return found


def unleet(token: str) -> str:
    return token if token.isalpha() or token.isdigit() else token.translate(_LEET)


def squeeze(token: str) -> str:
    return _REPEAT.sub(lambda run: run[1], token)
