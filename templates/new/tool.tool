Say here what the tool does and when to use it: the model reads this.
@param {path} [folder=.]  The folder to list.
@example {"folder": "."}
@command ls -p -- {folder}
