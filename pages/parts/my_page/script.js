// Shows the server's escaped HTML, and sends back whichever form was submitted.
const PATIENCE_MS = 15000;

export default function ({ data, parentElement, setTriggerValue }) {
  const page = parentElement.querySelector(".page");
  const problem = parentElement.querySelector(".problem");
  const answered = page.turn !== undefined && page.turn !== data.turn;
  page.turn = data.turn;
  page.busySince = answered ? 0 : page.busySince;
  page.ariaBusy = String(Boolean(page.busySince));

  // An unchanged screen is left alone, so that what has been typed or chosen stays.
  if (page.shown !== data.html) {
    window.speechSynthesis?.cancel();
    page.innerHTML = page.shown = data.html;
  }
  problem.textContent = data.problem;
  if (answered) {
    (data.problem ? problem : page.querySelector("[tabindex='-1']")).focus({ preventScroll: true });
    problem.parentNode.scrollIntoView();
  }

  page.onsubmit = (event) => {
    event.preventDefault();
    if (Date.now() - (page.busySince || 0) < PATIENCE_MS) return;
    page.busySince = Date.now();
    page.ariaBusy = "true";
    const fields = Object.fromEntries(new FormData(event.target));
    setTriggerValue("form", { ...fields, ...event.submitter.dataset });
  };
  page.onclick = (event) => {
    if (event.target.matches(".speak")) readAloud(event.target, page);
  };
  window.speechSynthesis?.getVoices(); // some browsers load their voices only once asked
}

function readAloud(button, page) {
  const speech = window.speechSynthesis;
  if (speech?.speaking) return speech.cancel();
  // Any other voice may send the text to an outside service.
  const voices = (speech?.getVoices() ?? []).filter((voice) => voice.localService);
  if (!voices.length) {
    page.querySelector(".no-voice").textContent = "This device has no voice of its own to read with.";
    return;
  }
  const words = new SpeechSynthesisUtterance(page.querySelector(".text").textContent);
  const language = navigator.language.slice(0, 2);
  words.voice = voices.find((voice) => voice.lang.startsWith(language)) ?? voices[0];
  words.onstart = () => (button.textContent = "Stop reading");
  words.onend = words.onerror = () => (button.textContent = "Read aloud");
  speech.speak(words);
}
