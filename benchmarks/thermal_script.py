"""The features of the Plantar Thermogram Database with pandas and SciPy, as a researcher would write them."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy import ndimage, stats

REFERENCES_C = {"LCA": 26.1, "LPA": 25.7, "MCA": 26.4, "MPA": 25.8}
REGIONS = [(0, 1), (0, 0.2), (0.2, 0.4), (0.4, 0.7), (0.7, 1)]


def read(path: Path) -> np.ndarray:
    values = pd.read_csv(path, header=None).to_numpy(float)
    return np.where(values > 0, values, np.nan)


def region(image: np.ndarray) -> dict[str, object]:
    values, rows = image[np.isfinite(image)], pd.DataFrame(image).mean(axis=1).dropna()
    bins = max(4, min(10, len(rows) // 5))
    counts = np.histogram(rows, stats.norm.ppf(np.linspace(0, 1, bins + 1), rows.mean(), rows.std()))[0]
    return {
        **{"median_c": np.median(values), "iqr_c": stats.iqr(values), "profile": rows.tolist()},
        "moments": [values.mean(), values.std(), stats.skew(values)],
        "density": stats.gaussian_kde(values)(np.arange(values.min() - 1, values.max() + 1, 0.1)).tolist(),
        "p": stats.chisquare(counts, ddof=2).pvalue,
    }


def texture(image: np.ndarray) -> list[float]:
    layers = [np.nan_to_num(image), np.isfinite(image) * 1.0]
    blurred = []
    for share in (0.008, 0.016, 0.04):
        total, cover = (ndimage.gaussian_filter(layer, share * len(image), mode="constant") for layer in layers)
        blurred.append(total / np.where(cover > 0.5, cover, np.nan))
    sizes = np.abs([*np.diff(blurred, axis=0), *np.gradient(blurred[0])])
    return [np.nanmean(size[round(a * len(image)) : round(b * len(image))]) for size in sizes for a, b in REGIONS]


def colour(plane: np.ndarray) -> list[float]:
    moments = [plane.mean(), plane.std(), plane.var(), stats.skew(plane), stats.kurtosis(plane, fisher=False)]
    return [*moments, stats.entropy(np.bincount(plane), base=2)]


def foot(path: Path) -> dict[str, object]:
    image = read(path)
    picture = np.asarray(Image.open(path.with_suffix(".png")).convert("RGB"))[np.isfinite(image)]
    means = {name: np.nanmean(read(path.parent / "Angiosoms" / f"{path.stem}_{name}.csv")) for name in REFERENCES_C}
    filled = np.flatnonzero(np.isfinite(image).any(axis=1))
    image = image[filled[0] : filled[-1] + 1]
    bands = [band[:, np.isfinite(band).any(axis=0)] for band in np.array_split(image, 10)]
    return {
        "regions": [region(image[round(a * len(image)) : round(b * len(image))]) for a, b in REGIONS],
        "tci": np.mean([abs(means[name] - REFERENCES_C[name]) for name in means]),
        "colour": [colour(picture[:, plane]) for plane in (0, 2)],
        "texture": texture(image),
        "map": [np.nanmean(cell) for band in bands for cell in np.array_split(band, 4, axis=1)],
    }


if __name__ == "__main__":
    print(json.dumps({path.name: foot(path) for path in sorted(Path(sys.argv[1]).glob("*/*/*_[LR].csv"))}))
