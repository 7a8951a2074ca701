import pytest

FILLER = "\n\n".join(
    f"Remark {n} is about the weather, and goes on for a good while without a point." for n in range(30)
)
STEPS = """Warning: never work alone.

1. Shut the inlet.

   ```sh
   valve close inlet
   ```

The gauge now falls.

2. Drain the chamber.
   - Mind the eels.
3. Scrub the grille.

> [!CAUTION]
> The floor is slippery."""


def quoted(wiki, question):
    """The answer without its last citation."""
    return wiki.query(question).answer.rpartition(" [")[0]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_procedure_is_given_entire_and_in_order_with_its_warnings(kept, newline):
    wiki = kept({"raw/a.md": f"# Manual\n\n{FILLER}\n\n{STEPS}\n\n{FILLER}".replace("\n", newline)})
    assert quoted(wiki, "When do I scrub the grille?") == STEPS.replace("   ```", "```").replace("   valve", "valve")


def test_steps_under_headings_of_their_own_are_one_procedure(kept):
    steps = "## Step 1: Shut\n\nShut the inlet.\n\n## Step 2: Scrub\n\nScrub the grille."
    answer = kept({"raw/a.md": f"# Manual\n\n{steps}\n\n## Other\n\n{FILLER}"}).query("When is the grille scrubbed?")
    assert answer.answer.index("Shut the inlet.") < answer.answer.index("Scrub the grille.")
    assert "Remark" not in answer.answer


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("The lock has three keepers:\n\n- Ana\n- Bo\n- [ ] Cy", "Who are the keepers of the lock?"),
        ("船闸有三位看守：\n\n- 阿娜\n- 阿波\n- 阿西", "船闸的看守有哪些？"),
        ("Prime the pump with this command:\n\n```sh\nrun --now\n```", "How do I prime the pump?"),
    ],
)
def test_a_lead_in_comes_with_what_it_introduces(kept, text, question):
    assert kept({"raw/a.md": f"# Notes\n\n{FILLER}\n\n{text}"}).query(question).answer.startswith(text)


def test_a_heading_comes_with_its_body_and_subsections(kept):
    wiki = kept(
        {"raw/a.md": f"# Lock\n\n{FILLER}\n\n## Dues\n\nBarges pay.\n\n### Winter\n\nHalf.\n\n## Fish\n\nEels."}
    )
    answer = wiki.query("What are the dues?").answer
    assert [line for line in answer.split("\n") if line] == [
        "**Dues**",
        "Barges pay. [1]",
        "**Winter**",
        "Half. [2]",
    ]


def test_a_long_catalogue_is_given_whole_only_when_the_list_is_asked_for(kept):
    items = "\n".join(f"{n}. **Tool{n}:** It is kept in drawer{n}. {'It is oiled weekly. ' * 9}" for n in range(1, 13))
    wiki = kept({"raw/a.md": f"# Shed\n\nThe shed has 12 tools:\n\n{items}"})
    assert wiki.query("What are all twelve tools in the shed?").answer.count("drawer") == 12
    answer = wiki.query("What is in drawer7?").answer
    assert answer.startswith("The shed has 12 tools:")
    assert (answer.count("drawer"), "\n7. Tool7: It is kept in drawer7." in answer) == (1, True)


@pytest.fixture
def chats(wiki, note):
    turns = "Ana Holm: The loft leaks. What will you do about the roof?\n\nBo Lind: Fine. I will repair it tomorrow."
    greetings = "Ana Holm: Hello there.\n\nBo Lind: Good morning."
    wiki.ingest(
        note("one", f"{greetings}\n\n{turns}\n\n{FILLER}\n\nAna Holm: Well. I keep the boat at Orvik.", "2031-02-01"),
        note("two", f"{greetings}\n\nAna Holm: Well. I keep the boat at Kestrel Bay.", "2031-03-01"),
        compile=False,
    )
    return wiki


def test_a_turn_comes_with_its_speaker_its_question_and_its_date(chats):
    answer = chats.query("Who will repair the roof?")
    assert "about the roof?\n\nBo Lind: Fine. I will repair it tomorrow." in answer.answer
    assert ("(source dated 2031-02-01)" in answer.answer, answer.citations[0].date) == (True, "2031-02-01")
    pack = chats.context("Who will repair the roof?", max_chars=90)
    assert pack.text.endswith("; 2031-02-01] Bo Lind: I will repair it tomorrow.")


def test_of_facts_that_changed_the_newest_comes_first(chats):
    question = "Where does Ana Holm keep the boat?"
    for text in (chats.query(question).answer, chats.context(question).text):
        assert text.index("Kestrel Bay") < text.index("Orvik")


def test_a_question_with_a_date_finds_the_source_of_that_date(chats):
    assert "Orvik" in chats.context("Where was the boat kept in February 2031?", max_items=1).text


def test_a_question_about_a_day_finds_the_source_that_calls_it_yesterday(wiki, note):
    days = {"05": "sailing", "17": "bowling", "28": "rowing"}
    notes = (note(day, f"Yesterday Ana went {sport}.", f"2031-02-{day}") for day, sport in days.items())
    wiki.ingest(*notes, compile=False)
    assert "bowling" in wiki.context("Where did Ana go on 16 February 2031?", max_items=1).text


def test_a_paragraph_that_points_back_to_a_list_comes_with_all_of_it(kept):
    text = "The lock has two gates:\n\n- Upper\n- Lower\n\nThey are tarred each spring."
    assert quoted(kept({"raw/a.md": f"# Notes\n\n{FILLER}\n\n{text}"}), "What is tarred each spring?") == text


def test_the_lines_of_a_chinese_paragraph_stay_apart(kept):
    text = "船闸建于1887年。\n闸门每年春天涂一次焦油。"
    assert text in kept({"raw/a.md": f"# 笔记\n\n## 船闸\n\n{text}"}).query("闸门什么时候涂焦油？").answer


def test_two_passages_of_one_section_stand_under_one_heading(kept):
    wiki = kept({"raw/a.md": f"# Lock\n\n## Care\n\nAna tars the gates.\n\n{FILLER}\n\nBo tars the gates."})
    answer = wiki.query("Who tars the gates?").answer
    assert (answer.count("tars"), answer.count("**Care**")) == (2, 1)


def test_what_is_it_is_answered_with_the_definition(kept):
    sections = "## Use\n\nKeepers like Sluicer, and Sluicer likes them.\n\n## Origin\n\nSluicer is a timer for gates."
    assert kept({"raw/a.md": f"# Notes\n\n{sections}"}).query("What is Sluicer?").answer.startswith("**Origin**")


def test_an_answer_ends_with_the_names_that_no_source_has(valley):
    answer = valley.query("Is Tarn Bridge a stone road bridge over the estuary, like Rialto?").answer
    assert answer.endswith("Not in this wiki: No source mentions Rialto.")


@pytest.mark.parametrize("question", ["Orvik 是干嘛的？", "Orvik 是做什么用的", "Orvik 是啥意思"])
def test_a_colloquial_chinese_question_is_answered(kept, question):
    assert "排水" in kept({"raw/a.md": "# 笔记\n\nOrvik 是一套给船闸排水的程序。"}).query(question).answer


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ("- Upper gate\n- Lower gate\nThey are tarred.", "What is tarred?", "Lower gate\n\nThey are tarred."),
        ("- 上闸门\n- 下闸门\n它们每年涂焦油。", "什么涂焦油？", "- 下闸门\n\n它们每年涂焦油。"),
        ("- The gates of the lock are tarred in each spring by\nAna Holm.", "What is tarred?", "by Ana Holm."),
    ],
)
def test_an_unindented_line_ends_a_list_unless_the_item_was_wrapped(kept, text, question, expected, newline):
    wiki = kept({"raw/a.md": f"# Notes\n\n{text}\n".replace("\n", newline)})
    assert expected in wiki.query(question).answer


def test_a_weak_match_ends_with_the_words_that_no_source_has(valley):
    weak = valley.query("Was Tarn Bridge opened with fireworks and speeches?")
    assert weak.answered
    assert weak.answer.endswith("Not in this wiki: No source mentions “fireworks”, “speeches”.")
    assert "Not in this wiki" not in valley.query("When was Tarn Bridge opened?").answer


def test_spoken_chinese_is_not_glued_into_a_word_that_no_source_has(kept):
    wiki = kept({"raw/a.md": "# Orvik\n\n## 排水\n\n它给船闸排水。\n\n## 上手\n\n安装只需运行一条脚本。"})
    answer = wiki.query("我想装 Orvik，咋弄？").answer
    assert ("运行一条脚本" in answer, "我想装" in answer) == (True, False)


@pytest.mark.parametrize("when", ["啥时候", "什么时间", "哪天"])
def test_a_spoken_chinese_when_asks_for_a_date(kept, when):
    text = "# 水闸\n\n## 典礼\n\n水闸开放很热闹。\n\n## 沿革\n\n水闸在 1887 年 5 月 3 日正式对外开放。"
    assert kept({"raw/a.md": text}).query(f"水闸{when}开放？").answer.startswith("**沿革**")
