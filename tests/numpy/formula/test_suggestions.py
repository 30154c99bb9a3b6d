"""An unknown name is answered with a known one only if it is a near spelling."""

import pytest

import weft


def complaint(formula):
    with pytest.raises(weft.Error, match="unknown") as caught:
        weft.Expr(formula, ["x", "speed"])
    return str(caught.value)


@pytest.mark.parametrize("name", ["median", "nanmean", "sigmoid", "cumsum", "relu", "gamma", "f"])
def test_another_function_is_not_suggested(name):
    assert "nearest" not in complaint(f"{name}(x)")


@pytest.mark.parametrize("name", ["y", "mass", "velocity"])
def test_another_value_is_not_suggested(name):
    assert "nearest" not in complaint(name)


@pytest.mark.parametrize(
    ("formula", "meant"),
    [
        ("sqr(x)", "sqrt"),
        ("sinn(x)", "sin"),
        ("sqtr(x)", "sqrt"),
        ("EXP(x)", "exp"),
        ("logicalor(x, x)", "logical_or"),
        ("flor_devide(x, x)", "floor_divide"),
        ("X", "x"),
        ("true", "True"),
        ("spede", "speed"),
    ],
)
def test_a_typo_is_corrected(formula, meant):
    assert f'the nearest is "{meant}"' in complaint(formula)
