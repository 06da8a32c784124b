/** "SpSc", in the SQLite header of every history. */
export const APPLICATION_ID = 0x53705363;

/**
 * Element N takes a history from format N to N + 1; SQLite's `user_version` holds the format. Released entries never
 * change. docs/formats.md describes the result.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent_id INTEGER REFERENCES sessions ON DELETE SET NULL,
    parent_pass INTEGER,
    created_at TEXT NOT NULL,
    file_name TEXT NOT NULL,
    file_path TEXT,
    compilation TEXT,
    input_hash TEXT NOT NULL,
    shader_id INTEGER,
    optimizer_name TEXT NOT NULL,
    optimizer_version TEXT NOT NULL,
    optimizer_hash TEXT,
    optimizer_path TEXT,
    flags TEXT NOT NULL,
    target_env TEXT,
    warnings TEXT NOT NULL,
    failure TEXT,
    pass_count INTEGER NOT NULL,
    milliseconds REAL NOT NULL,
    name TEXT NOT NULL,
    tags TEXT NOT NULL,
    note TEXT NOT NULL,
    search_text TEXT NOT NULL,
    imported_at TEXT,
    deleted_at TEXT
  ) STRICT;

  CREATE INDEX sessions_by_parent ON sessions (parent_id);
  CREATE INDEX sessions_by_input ON sessions (input_hash);
  CREATE INDEX sessions_by_path ON sessions (file_path);
  CREATE INDEX sessions_by_shader ON sessions (deleted_at, shader_id);

  CREATE TABLE passes (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    pass INTEGER NOT NULL,
    name TEXT NOT NULL,
    argument TEXT,
    milliseconds REAL NOT NULL,
    steps INTEGER NOT NULL,
    remark_count INTEGER NOT NULL,
    rules TEXT NOT NULL,
    PRIMARY KEY (session_id, pass)
  ) STRICT;

  CREATE TABLE counts (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    pass INTEGER NOT NULL,
    instructions INTEGER NOT NULL,
    words INTEGER NOT NULL,
    blocks INTEGER NOT NULL,
    functions INTEGER NOT NULL,
    PRIMARY KEY (session_id, pass)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    data BLOB NOT NULL
  ) STRICT;

  CREATE TABLE chunk_uses (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    pass INTEGER NOT NULL,
    role TEXT NOT NULL,
    chunk_id INTEGER NOT NULL REFERENCES chunks,
    PRIMARY KEY (session_id, pass, role)
  ) STRICT, WITHOUT ROWID;

  CREATE INDEX chunk_uses_by_chunk ON chunk_uses (chunk_id);
  `,
  `
  CREATE TABLE attachments (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (session_id, name)
  ) STRICT;

  CREATE TABLE folder_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    created_at TEXT NOT NULL,
    folder TEXT NOT NULL,
    version TEXT NOT NULL,
    machine TEXT NOT NULL,
    process_id INTEGER NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    outcome TEXT NOT NULL DEFAULT '',
    status TEXT NOT NULL DEFAULT 'running',
    failure TEXT,
    module_count INTEGER NOT NULL DEFAULT 0,
    done_count INTEGER NOT NULL DEFAULT 0,
    saved_at TEXT NOT NULL DEFAULT '',
    deleted_at TEXT,
    search_text TEXT NOT NULL DEFAULT '',
    details TEXT NOT NULL DEFAULT '{}'
  ) STRICT;

  CREATE TABLE folder_rows (
    run_id INTEGER NOT NULL REFERENCES folder_runs ON DELETE CASCADE,
    first_row INTEGER NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (run_id, first_row)
  ) STRICT;

  CREATE TABLE gpu_results (
    id INTEGER PRIMARY KEY,
    module_hash TEXT NOT NULL,
    target TEXT NOT NULL,
    driver TEXT NOT NULL,
    is_imported INTEGER NOT NULL,
    figures TEXT NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    data BLOB NOT NULL
  ) STRICT;

  CREATE UNIQUE INDEX gpu_results_by_module ON gpu_results (module_hash, target, driver) WHERE NOT is_imported;

  CREATE TABLE gpu_uses (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    pass INTEGER NOT NULL,
    result_id INTEGER NOT NULL REFERENCES gpu_results,
    PRIMARY KEY (session_id, pass, result_id)
  ) STRICT, WITHOUT ROWID;

  CREATE INDEX gpu_uses_by_result ON gpu_uses (result_id);

  CREATE TRIGGER gpu_result_goes_with_its_last_use AFTER DELETE ON gpu_uses BEGIN
    DELETE FROM gpu_results WHERE id = old.result_id AND NOT EXISTS (SELECT 1 FROM gpu_uses WHERE result_id = old.result_id);
  END;
  `,
  `
  CREATE TABLE scenes (
    session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    revision TEXT NOT NULL,
    description TEXT NOT NULL
  ) STRICT;

  CREATE TABLE scene_contents (
    hash TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    data BLOB NOT NULL
  ) STRICT;

  CREATE TABLE scene_files (
    session_id INTEGER NOT NULL REFERENCES scenes ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash TEXT NOT NULL REFERENCES scene_contents,
    PRIMARY KEY (session_id, path, hash)
  ) STRICT, WITHOUT ROWID;

  CREATE INDEX scene_files_by_hash ON scene_files (hash);

  CREATE TRIGGER scene_content_goes_with_its_last_use AFTER DELETE ON scene_files BEGIN
    DELETE FROM scene_contents WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM scene_files WHERE hash = old.hash);
  END;
  `,
];
