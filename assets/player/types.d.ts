// What Python and the player say to each other, and the little of Bokeh that is used.

interface Place {
  iteration: number;
  phase: number;
  at_end: boolean;
}

interface Outline {
  generation: number;
  jumps: number;
  last: number;
  computing: boolean;
  ahead: number;
  replays?: boolean;
  stage: number[];
  tool: string;
  locked?: boolean;
  movable?: boolean;
  spots?: number[] | null;
  dwell?: number[] | null;
}

type Columns = Record<string, any[]>;
type SlotTexts = Record<string, string>;

interface Frame {
  sources: Record<string, Columns>;
  slots: SlotTexts;
  cells: { points: number[]; names: string[]; notes: SlotTexts; values: Record<string, number[][] | undefined> } | null;
}

interface Update {
  answered?: number;
  backdrop?: Record<string, Columns>;
  slots?: SlotTexts;
  outline?: Outline;
  frames?: [number, Frame][];
  coming?: number | null; // the next frame that will follow unasked
  events?: [string, any][];
}

interface Message {
  do?: string;
  arguments?: Record<string, any>;
  number?: number;
  kept?: Record<string, string | null>;
  held?: boolean;
  paused?: boolean;
  place?: Place;
  jumps?: number;
  generation?: number;
  positions?: number[];
}

interface Sandbox {
  open(): void;
  close(): void;
  run(job: object): Promise<object>;
}

interface Transport {
  ownsPage: boolean; // the keyboard and the address bar are ours to use
  scope?: string; // keeps what this lab stores apart from others on the same origin
  sandbox?: Sandbox; // only where Python runs in the browser
  send(message: Message): void;
  listen(receive: (update: Update | Promise<Update>) => void): void;
}

interface Parts {
  shell: string;
  plot: object;
}

interface Spot {
  clientX: number;
  clientY: number;
  pointerType?: string;
}

interface Hit {
  kind: string;
  index: number;
  gap: number;
  columns: Columns;
}

interface PlotView {
  model: { renderers: { data_source: any; glyph: any }[]; x_range: any; y_range: any };
}

declare const Bokeh: { embed: { embed_item(item: object, target: HTMLElement): Promise<{ roots: PlotView[] }> } };
