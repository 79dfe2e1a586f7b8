import { limits } from '../../../../spec/limits.ts';

/** 198.18.0.0/15 is set aside for benchmarks, so no real server has one of these. */
const addresses = 2 ** 17;

/** The same address among the IPv6 ones, under a prefix of Sandbay's own. */
const ipv6Prefix = 'fd53:b0a7:1::';

const ipv4Of = (index: number): string => `198.${18 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`;

const ipv6Of = (index: number): string =>
  `${ipv6Prefix}${((index >> 16) + 1).toString(16)}:${(index & 65_535).toString(16)}`;

export interface StandIn {
  readonly ipv4: string;
  readonly ipv6: string;
}

/** Gives each name made-up addresses that stand for it. So no look-up leaves the jail, and the gateway judges the name. */
export class Names {
  /** In the order of their last use. */
  readonly #byName = new Map<string, StandIn>();
  readonly #byAddress = new Map<string, string>();
  #index = 0;

  addressesOf(name: string): StandIn {
    const standIn = this.#byName.get(name) ?? this.#assign(name);
    this.#byName.delete(name);
    this.#byName.set(name, standIn);
    return standIn;
  }

  nameOf(address: string): string | undefined {
    const name = this.#byAddress.get(address);
    // A program may keep an address for as long as it runs.
    if (name !== undefined) this.addressesOf(name);
    return name;
  }

  #assign(name: string): StandIn {
    if (this.#byName.size >= limits.jailNames) this.#forgetOldest();
    // Some programs take an address that ends in 0 or 255 for a network's.
    do this.#index = (this.#index + 1) % addresses;
    while ([0, 255].includes(this.#index & 255) || this.#byAddress.has(ipv4Of(this.#index)));
    const standIn = { ipv4: ipv4Of(this.#index), ipv6: ipv6Of(this.#index) };
    this.#byAddress.set(standIn.ipv4, name).set(standIn.ipv6, name);
    return standIn;
  }

  #forgetOldest(): void {
    for (const [name, standIn] of [...this.#byName].slice(0, limits.jailNames / 2)) {
      this.#byName.delete(name);
      for (const address of Object.values(standIn)) this.#byAddress.delete(address);
    }
  }
}
