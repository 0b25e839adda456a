"""What the server must be told so that it keeps uploads off the disk and contacts nobody."""

from starlette.formparsers import MultiPartParser
from streamlit import net_util


def keep_server_private() -> None:
    """Neither Starlette nor Streamlit has a setting for these, so they are changed for the whole process."""
    # Starlette moves a larger upload to a temporary file, and takes 0 as no limit. Streamlit caps the size.
    MultiPartParser.spool_max_size = 0
    # Streamlit compares an unlisted origin with this computer's addresses, which it finds with outside hosts.
    net_util.get_external_ip = net_util.get_internal_ip = _no_address  # type: ignore[assignment]


def _no_address() -> None:
    return None
