//! Reads what is sent to a database, in SQL or in the languages of MongoDB and Redis, for what it would do.

mod item;
mod mongo;
mod sql;
mod tokens;

pub use item::{Item, Language};

/// Reads the texts of one connection in order.
pub struct Reader {
    language: Language,
    sql: sql::Session,
}

impl Reader {
    pub fn new(language: Language) -> Self {
        Self { language, sql: sql::Session::default() }
    }

    pub fn read(&mut self, text: &str) -> Vec<Item> {
        let text = text.trim_start_matches('\u{feff}');
        let mut items = match self.language {
            Language::Mongo => mongo::read(text),
            Language::Redis => text.lines().filter_map(redis_command).collect(),
            language => self.sql.read(language, text),
        };
        items.dedup();
        items
    }
}

fn redis_command(line: &str) -> Option<Item> {
    let line = line.to_uppercase();
    let command = line.split_whitespace().next()?.trim_matches(['"', '\'']);
    let is_run = |name: &&str| command == *name || (command == "EVAL" && line.contains(name));
    ["FLUSHALL", "FLUSHDB"].into_iter().find(is_run).map(Item::Destroy)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn destroying(language: Language, text: &str) -> Option<&'static str> {
        Reader::new(language).read(text).into_iter().find_map(|item| match item {
            Item::Destroy(statement) => Some(statement),
            Item::DropDatabase(_) => Some("DROP DATABASE"),
            _ => None,
        })
    }

    #[test]
    fn statements_that_lose_data_are_found() {
        use Language::{Mongo, Mysql, Postgres, Redis, Sql, Sqlite};
        for (language, text, expected) in [
            (Postgres, "select 1; drop table a", "DROP TABLE"),
            (Postgres, "--start over\r\nDROP/**/TABLE a", "DROP TABLE"),
            (Postgres, "\\c shop\nTRUNCATE orders", "TRUNCATE"),
            (Postgres, "select 'a\\'; drop schema b", "DROP SCHEMA"),
            (Postgres, "delete from a where true", "DELETE FROM"),
            (Postgres, "delete from a where id = 1 or 1 = 1 returning id", "DELETE FROM"),
            (Postgres, "with gone as (delete from a returning *) select 1 from gone where id = 1", "DELETE FROM"),
            (Postgres, "update a set b = (select c from d where e = 1)", "UPDATE"),
            (Postgres, "alter table a add b int, drop c", "DROP COLUMN"),
            (Postgres, "do $x$ begin if true then drop table a; end if; end $x$", "DROP TABLE"),
            (Postgres, "do $$ begin execute 'drop table ' || name; end $$", "DROP TABLE"),
            (Postgres, "select format('truncate %I', name) from a \\gexec", "TRUNCATE"),
            (Postgres, "explain analyze delete from a", "DELETE FROM"),
            (Postgres, "copy a from stdin;\nit's\n\\.\ndrop table b;", "DROP TABLE"),
            (Postgres, "begin; drop table a; savepoint s; rollback to s; commit", "DROP TABLE"),
            (Postgres, "create table if not exists a (b int); drop table a", "DROP TABLE"),
            (Mysql, "# it's over\nDROP DATABASE `shop`", "DROP DATABASE"),
            (Mysql, "/*!40000 DROP TABLE a */;", "DROP TABLE"),
            (Mysql, "select 'it\\'s'; truncate a", "TRUNCATE"),
            (Mysql, "begin; drop table a; rollback", "DROP TABLE"),
            (Sqlite, ".headers on\nDELETE FROM users;", "DELETE FROM"),
            (Sql, "select 1\ngo\ndrop table [a]", "DROP TABLE"),
            (Sql, "drop policy members_read on profiles", "DROP POLICY"),
            (Mongo, "db.users.deleteMany( { } )", "deleteMany({})"),
            (Mongo, "db.getCollection('a') // it's\n.drop()", "drop()"),
            (Redis, "SELECT 1\nflushall async", "FLUSHALL"),
        ] {
            assert_eq!(destroying(language, text), Some(expected), "{text}");
        }
    }

    #[test]
    fn other_statements_and_quoted_text_are_not() {
        use Language::{Mongo, Mysql, Postgres, Redis};
        for (language, text) in [
            (Postgres, "delete from a where id = 1"),
            (Postgres, "delete from a where 1 = 1 and id = 2"),
            (Postgres, "select '; drop table a', \"drop table b\", $$drop table c$$, E'\\'; drop table d'"),
            (Postgres, "-- don't; drop table a\nselect 1 /* /* */ ; truncate b */"),
            (Postgres, "drop index a; drop view b; alter table c drop constraint d, alter e drop not null"),
            (Postgres, "explain delete from a; grant truncate on a to b"),
            (Postgres, "begin; delete from a; rollback"),
            (Postgres, "create temp table a (b int references c on delete cascade); truncate a; drop table a"),
            (Postgres, "create function f() returns void as $$ delete from a; $$ language sql"),
            (Postgres, "insert into a values (1) on conflict (b) do update set c = 1"),
            (Postgres, "alter table a add column b int; update a set b = 0"),
            (Mysql, "select truncate(1.5, 0); delete from a limit 5; drop temporary table b"),
            (Mongo, "db.a.deleteMany({ b: 1 }); db.a.dropIndex('c'); print('db.a.drop()')"),
            (Redis, "get flushall"),
        ] {
            assert_eq!(destroying(language, text), None, "{text}");
        }
    }
}
