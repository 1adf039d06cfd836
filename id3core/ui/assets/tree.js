// Mounts the tree viewer on the page. The server puts viewer.js in front of this file.
export default function ({ data, parentElement, setTriggerValue }) {
  const views = (globalThis.id3Views ??= {});
  const viewer = (parentElement.id3Viewer ??= new TreeViewer(parentElement));
  viewer.root.style.setProperty("--height", data.height);
  const onPick = (id) => {
    const detail = { id, tree: data.tree };
    document.dispatchEvent(new CustomEvent("id3-pick", { detail }));
    setTriggerValue("pick", detail);
  };
  viewer.show(data.scene, data.marks, onPick, (views[data.name] ??= {}));
}
