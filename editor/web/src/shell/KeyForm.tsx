import { rememberKey } from "./http";

export function KeyForm({ wasWrong, onGiven }: { wasWrong: boolean; onGiven: () => void }) {
  function submit(form: FormData) {
    rememberKey(String(form.get("key")).trim());
    onGiven();
  }
  return (
    <form className="panel key-form" action={submit}>
      <h1>This server needs its API key</h1>
      <p className="muted">
        It is TICKWOOD_API_KEY, or the file api-key in the server's data folder. This tab keeps it
        until it is closed.
      </p>
      <input name="key" type="password" aria-label="API key" pattern="\s*[!-~]+\s*" required />
      {wasWrong && <p className="notice error">That key is wrong.</p>}
      <button className="primary">Continue</button>
    </form>
  );
}
