// Keeps an open tab true to its sign-in. The server enforces the same; this clears the screen.
//   signed out, removed, or someone else signed in: the page is loaded afresh
//   a course or a permission withdrawn, or someone erased: the page is drawn again
//   expired: the page is covered but kept, with all that is typed in it
const EVERY_MS = 3000;
const COVER = `<style>
  #sp-cover ~ body { display: none; }
  #sp-cover { position: fixed; inset: 0; color-scheme: light dark; background: Canvas; color: CanvasText;
    padding: 15vh max(1rem, 50% - 17rem); font: 17px/1.45 system-ui, sans-serif; }
  #sp-cover form { display: inline; }
</style>
<h1>Your sign-in has expired</h1>
<p>What you typed is still here. Keep this tab open, sign in again, and then save it.</p>
<form action="/account/sign-in" target="_blank">
  <button class="sp-button" name="then" value="/account/renewed">Sign in again</button></form>
<form action="/account/sign-out" method="post"><button class="sp-button sp-quiet">Sign out</button></form>`;

export default function ({ data, setTriggerValue }) {
  const started = Boolean(window.studypathTab);
  window.studypathTab = { ...window.studypathTab, drawn: data, setTriggerValue };
  if (!started) start(data.email);
}

function start(email) {
  const cover = Object.assign(document.createElement("main"), { id: "sp-cover", innerHTML: COVER });
  let ends = Infinity;
  let leaving = false;

  function coverIfExpired() {
    if (Date.now() < ends) cover.remove();
    else if (!cover.isConnected) document.body.before(cover);
  }

  async function ask() {
    coverIfExpired();
    const now = await fetch("/account/state").then((reply) => reply.json()).catch(() => null);
    if (!now || leaving) return;
    if (now.email !== email) {
      leaving = true;
      window.onbeforeunload = null;
      document.body.remove();
      return location.replace("/");
    }
    ends = Date.now() + 1000 * now.seconds;
    coverIfExpired();
    const { drawn, setTriggerValue } = window.studypathTab;
    if (drawn.rights.some((right) => !now.rights.includes(right))) setTriggerValue("lost", true);
  }

  // An open dialog would take a click on the cover as its cue to close.
  for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "keydown", "focusin"]) {
    addEventListener(type, (event) => cover.isConnected && event.stopImmediatePropagation(), true);
  }
  // Signing out goes on to the provider, which a reload here would cut short.
  addEventListener("submit", (event) => (leaving ||= event.target.action?.endsWith?.("/sign-out")), true);
  addEventListener("pageshow", () => ((leaving = false), ask()));
  document.addEventListener("visibilitychange", ask);
  setInterval(ask, EVERY_MS);
  ask();
}
