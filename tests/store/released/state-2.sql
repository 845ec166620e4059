BEGIN TRANSACTION;
CREATE TABLE erasures (
	"key" VARCHAR NOT NULL,
	erased_at FLOAT NOT NULL,
	PRIMARY KEY ("key")
);
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	case_id VARCHAR NOT NULL,
	agent VARCHAR NOT NULL,
	env VARCHAR NOT NULL,
	group_id VARCHAR,
	seen_status VARCHAR NOT NULL,
	seen_by VARCHAR,
	status VARCHAR NOT NULL,
	wrong_judges VARCHAR NOT NULL,
	note VARCHAR,
	not_before FLOAT NOT NULL,
	state VARCHAR NOT NULL,
	found_status VARCHAR,
	found_by VARCHAR,
	problem VARCHAR
);
INSERT INTO "outbox" VALUES(1,'case_1','front-desk','production','grp_1','pending',NULL,'dismissed','["grounded"]','It was on the list',1000.0,'waiting',NULL,NULL,NULL);
CREATE TABLE run_parts (
	id VARCHAR NOT NULL,
	run_id VARCHAR NOT NULL,
	env VARCHAR NOT NULL,
	agent VARCHAR NOT NULL,
	started_at FLOAT NOT NULL,
	is_finished BOOLEAN NOT NULL,
	digest VARCHAR NOT NULL,
	ask VARCHAR,
	latencies VARCHAR NOT NULL,
	body VARCHAR NOT NULL,
	evidence VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "run_parts" VALUES('run_1','run_1','sandbox','front-desk',1001.0,1,'4743aed49b9bc5ac','{"goldens": ["books"], "models": ["declared"], "holder": {"app": "app_1", "corner": "yours", "words": "your process", "is_local": false}, "cases": {}, "repaired": [], "repeat": 1, "is_spoken": false, "version": 2, "team_version": null, "part_count": 1, "purpose": ""}','{}','{"id": "run_1", "agent": "front-desk", "status": "done", "started_at": 1001.0, "calls": [{"golden": "books", "model": "declared", "call": "call_1_0"}], "matrix": {"models": [], "goldens": ["books"], "metrics": [], "failures": [], "runs": [{"golden": "books", "model": "declared", "scores": [{"metric": "grounded", "passed": true, "reason": "Why."}]}]}}','{}');
CREATE TABLE spec_results (
	id INTEGER NOT NULL,
	env VARCHAR NOT NULL,
	started_at FLOAT NOT NULL,
	call VARCHAR,
	body VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "spec_results" VALUES(1,'sandbox',1000.0,'call_1','{"file": "/project/a.spec.yaml", "agent": "front-desk", "env": "sandbox", "description": "Books", "judge": "openai/small", "started_at": 1000.0, "outcome": "passed", "summary": "It booked.", "greeting": "", "turns": [{"said": "Monday?", "reply": "Yes.", "tools": [{"name": "free_slots", "arguments": {"day": "monday"}, "result": "[]", "has_failed": false}]}], "call": "call_1", "seconds": 0.0, "tokens": {"read": 0, "written": 0}, "notices": []}');
CREATE INDEX ix_run_parts_started_at ON run_parts (started_at);
CREATE INDEX ix_run_parts_run_id ON run_parts (run_id);
CREATE INDEX ix_erasures_erased_at ON erasures (erased_at);
CREATE INDEX ix_spec_results_started_at ON spec_results (started_at);
CREATE INDEX ix_spec_results_call ON spec_results (call);
CREATE TABLE proofs (
	id VARCHAR NOT NULL,
	subject_id VARCHAR NOT NULL,
	asked_at FLOAT NOT NULL,
	body VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX ix_proofs_subject_id ON proofs (subject_id);
CREATE TABLE proof_plays (
	id INTEGER NOT NULL,
	agent VARCHAR NOT NULL,
	"before" VARCHAR NOT NULL,
	"after" VARCHAR NOT NULL,
	golden VARCHAR NOT NULL,
	side VARCHAR NOT NULL,
	run VARCHAR NOT NULL,
	number INTEGER NOT NULL,
	call VARCHAR,
	outcome VARCHAR NOT NULL,
	checks VARCHAR NOT NULL,
	cost_usd FLOAT,
	PRIMARY KEY (id)
);
CREATE UNIQUE INDEX proof_plays_by_run ON proof_plays (run, golden, number);
CREATE INDEX proof_plays_by_sides ON proof_plays (agent, "after");
CREATE TABLE deploys (
	agent VARCHAR NOT NULL,
	group_id VARCHAR NOT NULL,
	deployed_at FLOAT NOT NULL,
	body VARCHAR NOT NULL,
	PRIMARY KEY (agent, group_id)
);
CREATE TABLE seen_cases (
	case_id VARCHAR NOT NULL,
	PRIMARY KEY (case_id)
);
CREATE TABLE labels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	call VARCHAR NOT NULL,
	judge VARCHAR NOT NULL,
	agent VARCHAR NOT NULL,
	env VARCHAR NOT NULL,
	held BOOLEAN NOT NULL,
	not_before FLOAT NOT NULL,
	state VARCHAR NOT NULL,
	problem VARCHAR
);
CREATE TABLE label_verdicts (
	call VARCHAR NOT NULL,
	judge VARCHAR NOT NULL,
	wording VARCHAR NOT NULL,
	held BOOLEAN,
	PRIMARY KEY (call, judge, wording)
);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('outbox',1);
COMMIT;
PRAGMA user_version = 2;
