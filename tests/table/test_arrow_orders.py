import pandas as pd
import pyarrow as pa
import pytest

import discerna as dc


def chunks(*orders):
    """Each chunk holds its labels from the last to the first, and a missing value."""
    return pa.chunked_array(
        pa.DictionaryArray.from_arrays(
            pa.array([*reversed(range(len(order))), None], pa.int8()),
            pa.array(order, pa.string()),
            ordered=True,
        )
        for order in orders
    )


@pytest.mark.parametrize(
    "orders",
    [
        (["S", "L"], ["S", "M", "L"]),
        (["M", "L"], [], ["S", "M"]),
        (["L"], ["S", None, "M", "L"]),
        (["S", "M", "L"], ["S", "M", "L"]),
    ],
)
@pytest.mark.parametrize(
    "container",
    [dict, pa.table, lambda data: pa.table(data).to_pandas(types_mapper=pd.ArrowDtype)],
)
def test_chunks_keep_the_order_that_they_share(orders, container):
    column = chunks(*orders)
    table = dc.Table(container({"size": column}))
    assert table.to_pandas()["size"].cat.categories.tolist() == ["S", "M", "L"]
    assert table["size"].tolist() == column.to_pylist()


@pytest.mark.parametrize("orders", [(["S", "L"], ["L", "S"]), (["XS", "S"], ["XS", "L"])])
def test_an_order_that_chunks_dispute_or_leave_open_is_refused(orders):
    column = chunks(*orders)
    with pytest.raises(
        ValueError, match=r"'size' differ between chunks.*'[SL]' comes before '[SL]'"
    ):
        dc.Table({"size": column})
    assert dc.Table({"size": column.cast(pa.string())})["size"].tolist() == column.to_pylist()
