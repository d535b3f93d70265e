import { connection, latest } from "../net/connection";
import { percent } from "./words";

const compiling = latest("Compiling");

/** Covers the page while the server compiles its kernels, since no control can do anything yet. */
export function FirstStart() {
  if (connection.value !== "compiling" || !compiling.value) return null;
  const { share } = compiling.value;
  return (
    <div class="first-start">
      <h1>Lodur is compiling for this machine</h1>
      <progress value={share} aria-label="Compiled so far" />
      <p>{percent(share)}. This happens once, and the world opens by itself when it is done.</p>
    </div>
  );
}
