"""Everything that is kept in a workspace. No other package opens a database.

| Others may call | For |
|---|---|
| `workspace`, `course`, `access` | Opening courses as one viewer, taking views, `Course.save` |
| `entries`, `batch` | The typed rows that people enter, and those that a file brings |
| `imports`, `standing` | Adding and undoing imports; renewing the one from Moodle's database |
| `people`, `personal_data` | Who is in which file; one person's rows, to export or erase |
| `directory` | Who is one person in several courses |
| `members`, `links` | Staff, and learners' personal links |
| `overviews` | Tables with rows for every course, and retention |
| `synced`, `sign_ins` | What became of a synced folder's files; which browsers are signed in |
| `backups`, `scratch` | Backing up and restoring; a course that is never saved |

`lint-imports` keeps other packages from the modules that open a file or a transaction.
"""
