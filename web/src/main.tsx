import { render } from "preact";
import { connect } from "./net/connection";
import { FirstStart } from "./widgets/FirstStart";

// Only the current world's modules are loaded, since they subscribe to the server on import.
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
