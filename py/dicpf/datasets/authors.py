"""The paper's own Crime files: found in DICPF_DATA_DIR, or downloaded once, and always verified."""

import hashlib
import os
from pathlib import Path

from dicpf.errors import DicpfError

FILE = "communitycrime.zip"
SHA256 = "3b84f030a5a1f6846fb634660ae262b3d1db9776913492f10083bcc94aad37f5"
COMMIT = "5cbd9680274a06148bfc2f0577b33edec75a26ae"
URL = f"https://raw.githubusercontent.com/uwyomachinelearning/datasets/{COMMIT}/{FILE}"


class UnavailableError(DicpfError):
    """The file is neither here nor within reach, which is different from being corrupt."""


def cache_folder() -> Path:
    import pooch  # slow to import, and most commands never need it

    return Path(os.environ.get("DICPF_CACHE_DIR") or pooch.os_cache("dicpf"))


def verified(path: Path, sha256: str) -> Path:
    if hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
        raise DicpfError(f"{path} is corrupt: its SHA-256 should be {sha256}. Replace it with a good copy.")
    return path


def locate(url: str = URL, sha256: str = SHA256) -> Path:
    """The verified archive. With DICPF_DATA_DIR set, nothing is ever downloaded."""
    if folder := os.environ.get("DICPF_DATA_DIR"):
        path = Path(folder) / FILE
        if not path.is_file():
            raise UnavailableError(f"{FILE} is not in {folder}, the folder that DICPF_DATA_DIR names.")
        return verified(path, sha256)
    import pooch

    pooch.get_logger().setLevel("WARNING")
    download = pooch.HTTPDownloader(timeout=15)
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", FILE, cache_folder(), downloader=download))
    except OSError as error:
        advice = "Check the connection, or set DICPF_DATA_DIR to a folder that holds it."
        raise UnavailableError(f"{FILE} could not be downloaded. {advice}") from error
    except ValueError as error:
        raise DicpfError(f"The download of {FILE} is corrupt: its SHA-256 should be {sha256}.") from error
