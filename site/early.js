{
  const { dataset } = document.documentElement;
  dataset.scripts = location.protocol === "file:" ? "file" : "on";
  if (dataset.scripts === "file") dataset.engine = "failed";
}
