"""Twenty people moving thresholds during a retrain: `python -m benchmarks.crowd`.

A class draws its pages on twenty computers. Here every browser shares the server's cores, so the crowd is
measured twice: with all tabs drawing, and with one drawing while the others only talk to the server.
"""

import numpy as np
from playwright.sync_api import Browser

from benchmarks.dashboard import FAIRDASH, QUIET
from fairdash.mitigation.adversarial.recipe import MAX_STEPS
from tests.browser.driver import Tab, chromium, serving

SESSIONS, MOVES, PAUSE_MS = 20, 10, 5_000

# Keeps what the page sends. While `wire.divert` is set, the server's messages go to it and not to the page.
WIRE = """
window.wire = { sent: [] };
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    wire.socket = this;
    this.addEventListener("message", (event) => {
      if (!wire.divert) return;
      event.stopImmediatePropagation();
      wire.divert(new Uint8Array(event.data));
    });
  }
  send(message) {
    wire.sent.push(message.slice());
    super.send(message);
  }
};"""
# Each of these starts a move and gives a function that tells when it has been answered.
DRAWN_MOVE = """(move) => {
  const caption = () => document.querySelector('[data-testid="stCaptionContainer"]').textContent;
  const before = caption(), key = move % 2 ? "PageDown" : "PageUp";
  const slider = root.querySelector('[role="slider"]');
  for (const type of ["keydown", "keyup"]) slider.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
  return () => caption() !== before && document.querySelector('[data-test-script-state="notRunning"]');
}"""
REPEATED_MOVE = """(move) => {
  wire.moves ??= wire.sent.filter((bytes) => new TextDecoder().decode(bytes).includes("thresholds\\":")).slice(-2);
  let redrawn = false, finished = false;
  wire.divert = (bytes) => {
    const text = new TextDecoder("latin1").decode(bytes);
    if (text.includes("fairdash_drag")) redrawn = true;
    // Field 6 of Streamlit's message is script_finished, and 0 is success.
    if (bytes.length < 200 && text.includes("\\x30\\x00")) finished = redrawn;
  };
  wire.socket.send(wire.moves[move % 2]);
  return () => finished;
}"""
KEEP_MOVING = """(handle, { moves, pause }) => {
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const root = handle.getRootNode(), startMove = START_MOVE;
  window.waits = (async () => {
    const waits = [];
    for (let move = 0; move < moves; move++) {
      await sleep(2 * pause * Math.random());
      const start = performance.now(), answered = startMove(move);
      while (!answered()) {
        if (performance.now() - start > 60000) throw new Error("A move got no answer.");
        await sleep(40);
      }
      waits.push((performance.now() - start) / 1000);
    }
    return waits;
  })();
}"""


def keep_moving(tab: Tab, start_move: str, moves: int = MOVES, pause: float = PAUSE_MS) -> None:
    script = KEEP_MOVING.replace("START_MOVE", start_move)
    tab.page.get_by_role("slider").first.evaluate(script, {"moves": moves, "pause": pause})


def joined(browser: Browser, url: str) -> Tab:
    """A session that has moved a threshold up and down once."""
    tab = Tab(browser, url)
    tab.page.add_init_script(WIRE)
    keep_moving(tab.open("thresholds?demo=adult"), DRAWN_MOVE, moves=2, pause=0)
    tab.page.evaluate("window.waits")
    return tab


def retraining(browser: Browser, url: str) -> Tab:
    """A session whose retrain is long enough to outlast the moves."""
    tab = Tab(browser, url).open("retrain?demo=adult").click("Expert settings")
    tab.page.get_by_label("Training steps").fill(str(MAX_STEPS))
    tab.page.keyboard.press("Enter")
    tab.settle().page.keyboard.press("Escape")
    tab.page.get_by_test_id("stMain").get_by_role("button", name="Retrain").click()
    return tab.sees("Training")


def report(who: str, tabs: list[Tab]) -> None:
    waits = np.concatenate([tab.page.evaluate("window.waits") for tab in tabs])
    middle, most = np.quantile(waits, [0.5, 0.95])
    print(f"{who}: {len(waits)} updates, median {middle:.2f} s, 95% within {most:.2f} s")


def crowd(browser: Browser, drawing: int) -> None:
    with serving([*FAIRDASH, *QUIET]) as (url, _):
        tabs = [joined(browser, url) for _ in range(SESSIONS)]
        trainer = retraining(browser, url)
        for position, tab in enumerate(tabs):
            keep_moving(tab, DRAWN_MOVE if position < drawing else REPEATED_MOVE)
        report(f"{drawing} of {SESSIONS} drawing, until drawn", tabs[:drawing])
        if drawing < SESSIONS:
            report("The others, until the server's last message", tabs[drawing:])
        assert "Cancel" in trainer.text, "The retrain ended before the moves did."
        for tab in (*tabs, trainer):
            tab.check()
            tab.close()


if __name__ == "__main__":
    with chromium() as started:
        crowd(started, drawing=1)
        crowd(started, drawing=SESSIONS)
