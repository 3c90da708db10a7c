// A person sees what a closed shadow root holds, so the steps must see it too.
{
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (/** @type {ShadowRootInit} */ init) {
    return attachShadow.call(this, { ...init, mode: "open" });
  };
}
