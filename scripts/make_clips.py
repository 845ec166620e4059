"""Make the demo's spoken calls with espeak-ng: an Ogg Opus clip each, and the times of its lines.

python scripts/make_clips.py
"""

import io
import json
import subprocess
from pathlib import Path

import numpy as np
import soundfile

CLIPS = Path(__file__).parent.parent / "pinecall_tui" / "demo" / "server" / "clips"
RATE = 24_000
VOICES = {"caller": "en-gb+m3", "agent": "en-us+f3"}
PAUSE_BEFORE_S = {"caller": 0.8, "agent": 1.0}
LONG_PAUSES_S = {("slow-answers", 2): 5.4, ("slow-answers", 4): 3.1}  # by call and line
# The agent speaks first, and the sides take turns.
CALLS = {
    "guessed-price": [
        "Maple Clinic, automated assistant speaking.",
        "Hi, what do you charge for a cleaning?",
        "A cleaning is 45 euros.",
        "That is less than I thought. Bye.",
        "Goodbye.",
    ],
    "promised-call": [
        "Maple Clinic, automated assistant speaking.",
        "My filling fell out. Is the dentist in?",
        "She is with a patient, so we will call you back today.",
        "Fine, I will wait by the phone.",
        "Goodbye.",
    ],
    "new-patient": [
        "Maple Clinic, automated assistant speaking.",
        "Hello, can I book a visit on this line?",
        "You can. Which day suits you?",
        "I will check my diary first. Thanks, bye.",
        "Goodbye.",
    ],
    "slow-answers": [
        "Maple Clinic, automated assistant speaking.",
        "Can I move a visit on this line?",
        "You can. Which visit is it?",
        "That took a while. I will try later, bye.",
        "Goodbye.",
    ],
}


def speak(text, who):
    """The line at RATE, from its first sound to its last."""
    command = ["espeak-ng", "-z", "-v", VOICES[who], "--stdout"]
    wav = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    sound, rate = soundfile.read(io.BytesIO(wav))
    sound = np.fft.irfft(np.fft.rfft(sound), round(len(sound) * RATE / rate))
    sound *= 0.7 / np.abs(sound).max()
    loud = np.flatnonzero(np.abs(sound) > 0.01)
    return sound[loud[0] : loud[-1]]


def make_clip(name, texts):
    pieces, lines, at = [], [], 0.0
    for number, text in enumerate(texts):
        who = "caller" if number % 2 else "agent"
        pause_s = LONG_PAUSES_S.get((name, number), PAUSE_BEFORE_S[who])
        sound, pause = speak(text, who), round(pause_s * RATE)
        piece = np.zeros((pause + len(sound), 2))
        piece[pause:, int(who == "agent")] = sound
        pieces.append(piece)
        start, at = at + pause / RATE, at + len(piece) / RATE
        lines.append({"who": who, "text": text, "start": round(start, 3), "stop": round(at, 3)})
    stereo = np.concatenate([*pieces, np.zeros((RATE // 2, 2))])
    soundfile.write(CLIPS / f"{name}.ogg", stereo, RATE, "OPUS", compression_level=0.97)
    times = {"duration_s": round(len(stereo) / RATE, 3), "lines": lines}
    (CLIPS / f"{name}.json").write_text(json.dumps(times, indent=2) + "\n")


if __name__ == "__main__":
    for name, texts in CALLS.items():
        make_clip(name, texts)
