// Makes a JavaScript value from the calls of glue/describe.c.
type Parent = unknown[] | Record<string, unknown>;

export class Builder {
    #open: Parent[] = [[]];

    begin(): void {
        this.#open = [[]];
    }

    /** All that was put outside any object or list. */
    finish(): unknown[] {
        return this.#open[0] as unknown[];
    }

    put(key: string | null, value: unknown): void {
        const parent = this.#open[this.#open.length - 1];
        if (Array.isArray(parent)) parent.push(value);
        else if (key !== "__proto__") parent[key!] = value;
        // A payload may have that key, and assigning to it would set the prototype.
        else Object.defineProperty(parent, key, { value, enumerable: true });
    }

    open(key: string | null, parent: Parent): void {
        this.put(key, parent);
        this.#open.push(parent);
    }

    end(): void {
        this.#open.pop();
    }
}
