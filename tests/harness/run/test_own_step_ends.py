import pytest

from toy_study import alive, wait_until

HANG = '["sh", "-c", "echo $$ >> hanging; exec sleep 600"]'
RENAME = '["sed", "s/nsubj/subject/", "{input}"]'


@pytest.mark.parametrize(("forward", "back"), [(HANG, RENAME), (RENAME, HANG)], ids=["forward", "back"])
@pytest.mark.slow
def test_a_users_step_ends_when_the_study_is_killed(toy, forward, back):
    toy.file.write_text(f"{toy.file.read_text()}\n[step.slow]\ncommand = {forward}\nback = {back}\n")
    with toy.start("--jobs", 1, "--trials", 1, "--scheme", "ud", "--scheme", "ud+slow") as study:
        [step] = toy.hanging(1)
        study.kill()
        try:
            wait_until(lambda: not alive(step), 20)
        finally:
            if alive(step):
                step.kill()
