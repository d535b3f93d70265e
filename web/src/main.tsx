import { render } from "preact";
import { connect } from "./link/link";
import { FirstStart } from "./widgets/FirstStart";

// Only the world on show is loaded, since each listens to the server from the moment that it is.
const World = location.pathname.startsWith("/being/")
  ? (await import("./being/PixelWorld")).PixelWorld
  : (await import("./sandbox/Sandbox")).Sandbox;

render(
  <>
    <World />
    <FirstStart />
  </>,
  document.getElementById("page") ?? document.body,
);
connect();
