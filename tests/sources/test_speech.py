import io
import shutil
import subprocess
import sys
import unicodedata
import wave

import numpy as np
import pytest

from gatework.sources import recognition
from gatework.sources.failures import NotRead
from gatework.sources.formats import parse
from gatework.system.install_command import install_command

from support import need
from support.recognition import likeness

RATE = 22050


@pytest.fixture
def extra():
    need(recognition.has_speech(), "no media extra")


@pytest.fixture
def say(extra, tmp_path):
    need(shutil.which("espeak-ng"), "no espeak-ng")

    def say(text, voice="en-us", pace="140"):
        path = tmp_path / "said.wav"
        subprocess.run(["espeak-ng", "-v", voice, "-s", pace, "-w", path, text], check=True)
        with wave.open(str(path)) as file:
            return file.readframes(file.getnframes())

    return say


def silence(seconds):
    return bytes(2 * RATE * seconds)


def recording(*sounds):
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(sounds))
    return data.getvalue()


def video(sound=b""):
    import av

    with av.open(data := io.BytesIO(), "w", "mp4") as file:
        pictures = file.add_stream("mpeg4", 1, width=64, height=64)
        if sound:
            track = file.add_stream("aac", RATE, layout="mono")
            frame = av.AudioFrame.from_ndarray(np.frombuffer(sound, np.int16)[None], "s16", "mono")
            frame.sample_rate = RATE
            file.mux(track.encode(frame) + track.encode())
        file.mux(pictures.encode(av.VideoFrame(64, 64, "yuv420p")) + pictures.encode())
    return data.getvalue()


def refusal(data):
    with pytest.raises(NotRead) as caught:
        parse(data, "speech")
    return caught.value


def test_without_the_extra_the_reason_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    failure = refusal(recording(silence(1)))

    assert failure.code == "needs_speech"
    assert install_command("media") in failure.reason.en


def test_without_the_model_the_reason_names_both_remedies(say, monkeypatch, tmp_path):
    monkeypatch.setenv("GATEWORK_WHISPER_MODEL", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    failure = refusal(recording(say("The city bought new buses.")))

    assert failure.code == "needs_speech"
    assert "HF_ENDPOINT" in failure.reason.zh and "GATEWORK_WHISPER_MODEL" in failure.reason.zh


def test_silence_noise_a_mute_video_and_junk_each_give_their_reason(extra):
    noise = np.random.default_rng(0).integers(-3000, 3000, RATE * 3, np.int16).tobytes()

    assert "No speech" in refusal(recording(silence(3), noise)).reason.en
    assert "no sound track" in refusal(video()).reason.en
    assert refusal(b"not a recording").code == "broken"


def test_a_long_recording_is_cut_at_a_pause_and_loses_nothing(extra):
    from gatework.sources.recognition import sound

    hum = np.full(RATE, 3000, np.int16).tobytes()
    first, second = sound.stretches(recording(hum * 290, silence(1), hum * 19), [])

    assert 290 < second[0] == len(first[1]) / sound.RATE < 291
    assert (len(first[1]) + len(second[1])) / sound.RATE == pytest.approx(310, abs=0.01)


@pytest.mark.real_model
def test_a_video_is_transcribed_with_the_time_of_each_part(say, monkeypatch):
    monkeypatch.setenv("GATEWORK_WHISPER_MODEL", "openai/whisper-base")
    first, second = say("The city bought new buses last year."), say("The weather is good today.")
    document = parse(video(first.ljust(len(silence(66)), b"\0") + second), "video")

    assert (document.origin, document.media) == ("speech", "video")
    [buses, weather] = document.text.lower().split("\n\n")
    assert likeness(buses, "the city bought new buses last year") > 0.6
    assert likeness(weather, "the weather is good today") > 0.6
    assert document.place(0) in ("at 0:00", "at 0:01")
    assert document.place(len(document.text) - 1) in ("at 1:04", "at 1:05", "at 1:06", "at 1:07")


@pytest.mark.real_model
def test_the_default_model_writes_mandarin_in_simplified_characters(say):
    words = "你好，今天天气很好。谢谢大家。我们都是中国人，我们喜欢学习中文。"
    document = parse(recording(say(words, "cmn-latn-pinyin+f3", "175")), "speech")

    assert document.language == "zh"
    assert likeness(document.text, words) > 0.6
    assert set(document.text) & set("气谢们国欢学习") and not set(document.text) & set(
        "氣謝們國歡學習"
    )
    assert any(unicodedata.category(sign).startswith("P") for sign in document.text)
