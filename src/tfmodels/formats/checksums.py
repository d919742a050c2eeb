"""The masked CRC-32C of TFRecord files and checkpoints."""

from google_crc32c import value as _crc32c

MASK_DELTA = 0xA282EAD8


def masked(crc: int) -> int:
    """A CRC rotated and offset, so that data which holds CRCs does not weaken its own."""
    return ((crc >> 15 | crc << 17) + MASK_DELTA) & 0xFFFFFFFF


def masked_checksum(data: bytes) -> int:
    return masked(_crc32c(data))
