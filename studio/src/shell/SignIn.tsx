import { useState, type SubmitEvent } from "react";
import { call, hasStatus } from "../api/client";
import { setSession } from "../api/session";
import { Labelled } from "../ui/Labelled";
import { Notice } from "../ui/states";
import logo from "./logo.svg";
import { useTitle } from "./route";

export function SignIn() {
  const [token, setToken] = useState("");
  const [failure, setFailure] = useState("");
  useTitle("Sign in");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const headers = { Authorization: `Bearer ${token.trim()}` };
    call("GET", "/v3/namespaces", { headers }).then(
      () => setSession({ token: token.trim() }),
      (error: Error) => setFailure(hasStatus(error, 401) ? "The server does not know that token." : error.message),
    );
  };
  return (
    <main className="sign-in">
      <form className="card stack" onSubmit={submit}>
        <h1 className="brand">
          <img src={logo} alt="" /> Weir
        </h1>
        <Labelled label="Token" hint="The administrator's is in `~/.weir/token` on the server, or in `$WEIR_TOKEN`.">
          <input type="password" autoFocus required value={token} onChange={(event) => setToken(event.target.value)} />
        </Labelled>
        {failure && <Notice severity="error">{failure}</Notice>}
        <button className="primary">Sign in</button>
      </form>
    </main>
  );
}
