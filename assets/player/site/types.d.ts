// What hosts/site/build.py tells the page, and what the page hears from a worker.

interface SiteFile {
  name: string;
  wave: number;
  address: string;
  size: number;
}

interface Site {
  build: string;
  worker: string;
  files: SiteFile[];
}

type SiteFiles = Record<string, Promise<Blob>>;

interface PythonListeners {
  onLoaded?(): void;
  onLive(): void;
  onUpdate(update: Update): void;
  onIdle?(): void;
  onDeath(reason: string): void;
}
