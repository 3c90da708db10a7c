/** A step's table, with the methods that Cucumber gives it. */
export class DataTable {
  readonly #rows: string[][];

  constructor(rows: string[][]) {
    this.#rows = rows;
  }

  raw(): string[][] {
    return structuredClone(this.#rows);
  }

  rows(): string[][] {
    return this.raw().slice(1);
  }

  hashes(): Record<string, string>[] {
    const names = this.#rows[0] ?? [];
    return this.rows().map((row) => Object.fromEntries(names.map((name, column) => [name, row[column] ?? ""])));
  }

  rowsHash(): Record<string, string> {
    return Object.fromEntries(this.#rows.map(([name = "", value = ""]) => [name, value]));
  }

  transpose(): DataTable {
    return new DataTable((this.#rows[0] ?? []).map((_, column) => this.#rows.map((row) => row[column] ?? "")));
  }
}
