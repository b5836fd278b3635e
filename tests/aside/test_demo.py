import os
import subprocess
import sys

from pypdf import PdfReader


def test_it_writes_the_sample_schools_exports_and_touches_no_real_data(tmp_path):
    env = {**os.environ, "ASIDE_DATA": str(tmp_path / "real")}
    env.pop("DJANGO_SETTINGS_MODULE", None)
    command = [sys.executable, "-m", "aside", "demo", "--out", tmp_path / "out"]
    subprocess.run(command, env=env, check=True)
    text = " ".join(
        page.extract_text() for page in PdfReader(tmp_path / "out/class/report.pdf").pages
    )
    assert "A seat at lunch" in text
    assert "What really happened" in " ".join(text.split())
    assert "own answer" in (tmp_path / "out/class/report.csv").read_text("utf-8")
    written = {path.name for path in (tmp_path / "out/class").iterdir()}
    assert written == {f"report.{format}" for format in ("pdf", "docx", "xlsx", "csv", "json")}
    clients = list((tmp_path / "out/therapy").iterdir())
    assert len(clients) == 4
    for folder in clients:
        assert f"Client: {folder.name}" in (folder / "note.txt").read_text("utf-8")
        assert "Criterion" in PdfReader(folder / "progress.pdf").pages[0].extract_text()
        pages = PdfReader(folder / "packet.pdf").pages
        packet = " ".join(page.extract_text() for page in pages)
        assert folder.name in packet
        assert "What was withheld" in packet
        assert not any(
            other.name.split()[0] in packet.split() for other in clients if other != folder
        )
    assert not (tmp_path / "real").exists()
