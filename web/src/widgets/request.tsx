import { useState } from "preact/hooks";

/** Tracks a request to the server, for a control that must not claim more than was done. */
export function useRequest() {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const run = async (act: () => Promise<unknown>) => {
    setBusy(true);
    setProblem(null);
    await act().catch((error: Error) => setProblem(error.message));
    setBusy(false);
  };
  return { isBusy, problem, run };
}

export function Problem({ text }: { text: string | null }) {
  return text === null ? null : (
    <p class="problem" role="alert">
      {text}
    </p>
  );
}
