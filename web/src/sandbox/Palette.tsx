import type { ObjectEntry, SortEntry } from "../protocol.gen";
import { catalogue, chooseTool, inScenario, type Placing, tool } from "./state";
import { thumbnailOf } from "./thumbnails";

export function Palette() {
  const { sorts = [], objects = [] } = catalogue.value ?? {};
  const groups = [...new Set(objects.map(({ group }) => group))];
  return (
    <div class="palette">
      {inScenario.value && <p class="empty">A scenario has its own puppets. Open a level to place more.</p>}
      <Shelf title="Puppets" what="puppet" entries={sorts} />
      {groups.map((group) => (
        <Shelf key={group} title={group} what="object" entries={objects.filter((each) => each.group === group)} />
      ))}
    </div>
  );
}

function Shelf({
  title,
  what,
  entries,
}: {
  title: string;
  what: Placing["what"];
  entries: (SortEntry | ObjectEntry)[];
}) {
  const chosen = typeof tool.value !== "string" && tool.value.what === what ? tool.value.kind : null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <div class="shelf">
        {entries.map(({ name, description }) => {
          const picture = thumbnailOf({ what, kind: name });
          return (
            <button
              key={name}
              type="button"
              aria-pressed={name === chosen}
              title={`${name}. ${description}`}
              disabled={what === "puppet" && inScenario.value}
              onClick={() => chooseTool(name === chosen ? "grab" : { what, kind: name })}
            >
              {picture ? <img src={picture} alt="" draggable={false} /> : <i />}
              <span>{name}</span>
            </button>
          );
        })}
      </div>
    </section>
  );
}
