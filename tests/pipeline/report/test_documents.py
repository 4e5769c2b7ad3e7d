from latsum.pipeline.report.documents import readable


def test_only_chinese_and_japanese_tokens_lose_their_spaces():
    assert (
        readable("5g 水 泵 坏 了 ， new seal 。\nit rained .")
        == "5g水泵坏了，new seal。\nit rained ."
    )
