export function createStore(name, model) {
  return globalThis.Alpine.store(name, model);
}
