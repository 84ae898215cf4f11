// What passes between the page and its worker. `Input` and `Turn` are those of src/viewer/page.

export interface Keystroke {
  key: string;
  code: string;
  isRepeat: boolean;
  withCommand: boolean;
  withShift: boolean;
  withAlt: boolean;
}

export type Input =
  | { type: "resize"; size: [number, number]; scale: number }
  | { type: "move"; x: number; y: number; isTouch: boolean }
  | { type: "button"; button: number; isDown: boolean; withShift: boolean }
  | { type: "wheel"; delta: number }
  | { type: "pinch"; growth: number }
  | { type: "key"; keystroke: Keystroke; isDown: boolean }
  | { type: "paste"; text: string }
  | { type: "showPanel"; isShown: boolean }
  | { type: "addMesh"; path: string; isCollider: boolean }
  | { type: "leave" | "cancel" | "togglePause" | "toggleSprings" | "reset" | "typed" | "wake" };

export type Request = "download" | "picture" | "pickBody" | "pickCollider" | "reload";

export interface Turn {
  sleep: number | null;
  text: string | null;
  requests: Request[];
  cursor: string;
  time: number;
  isPaused: boolean;
  isFlat: boolean;
  showsSprings: boolean;
}

/** A scene's files, by their paths. */
export type FileSet = Map<string, Uint8Array>;

export interface Load {
  /** What messages call the scene. */
  name: string;
  text: string;
  /** Those that the last load had, if it is left out. */
  files?: FileSet;
  /** Otherwise the view stays. */
  isAfresh: boolean;
  /** Counts the page's changes to the text. */
  revision: number;
}

/** Hears of a stage, and of the share of it that is done if that is known. */
export type Progress = (stage: string, share?: number) => void;

export interface Listener {
  /** `revision` is that of the scene that was playing. */
  turned(turn: Turn, revision: number): void;
  failed(cause: string): void;
}
