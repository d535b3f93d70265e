import { Icon } from "./Icon";

const WORLDS = { sandbox: "Sandbox", being: "Pixel world" };

/** The current world's name, with a link to the other world. */
export function WorldTitle({ of }: { of: keyof typeof WORLDS }) {
  return (
    <>
      <h1>
        <Icon name="pulse" />
        Lodur
      </h1>
      <nav class="worlds" aria-label="Worlds">
        {Object.entries(WORLDS).map(([world, title]) => (
          <a key={world} href={`/${world}/`} aria-current={world === of ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
    </>
  );
}
