//! Keys that could do nothing are refused, with the cause.

use crate::harness::assert_says;
use crate::trial::refusal;

#[test]
fn what_cannot_work_is_refused_with_its_key() {
    let (cube, sheet) = ("[[body]]\nname = 'it'\nshape.box = [1, 1, 1]", "[[body]]\nname = 'it'\nshape.sheet = [1, 1]");
    let (edge, inside) = ("min = [0.49, -1, -1], max = [1, 1, 1]", "min = [-0.1, -1, -0.1], max = [0.1, 1, 0.1]");
    let cut = "[[cut]]\ncorners = [[0, 0, 0], [1, 0, 0]";
    for (text, words) in [
        (format!("{cube}\nmaterial.shear_stiffness = 5"), ["shear_stiffness", "does nothing to a solid"]),
        (format!("{sheet}\nmaterial.strands = 5"), ["strands", "does nothing"]),
        (format!("{cube}\nkind = 'rigid'\nmaterial.tear_strain = 1"), ["tear_strain", "only for"]),
        (format!("{cube}\nkind = 'network'\nmaterial.yield_strain = 1"), ["yield_strain", "only for"]),
        (format!("{cube}\nresolution = 40\nmaterial.tear_strain = 1"), ["too fine to tear", "resolution"]),
        (
            "world.dimensions = 2\n[[body]]\nshape.box = [1, 1]\nmaterial.tear_strain = 1".into(),
            ["tear_strain", "flat"],
        ),
        (format!("{sheet}\nmaterial = {{ model = 'neo_hookean', shear_stiffness = 1 }}"), ["model", "shear_stiffness"]),
        (format!("{cube}\nregions = [{{ name = 'a', made_of.area_density = 1 }}]"), ["made_of", "does nothing"]),
        (format!("{cube}\nregions = [{{ name = 'a', within.shape.sheet = [1, 1] }}]"), ["within", "no inside"]),
        (
            format!("{cube}\nregions = [{{ name = 'a', within = {{ shape.sphere = 0.1, position = [5, 0, 0] }} }}]"),
            ["regions.0", "picks no"],
        ),
        (format!("{cube}\nseam = [{{ sew_to = {{}} }}]"), ["seam", "cloth and balloons"]),
        (format!("{sheet}\nseam = [{{ {edge}, sew_to = {{ {inside} }} }}]"), ["sew_to", "picks no edge"]),
        (format!("{sheet}\n[[attachment]]\nbody = 'it'\nto = [0, 0, 0]\nsew_to = {{}}"), ["sew_to", "two cloths"]),
        (format!("{cube}\n{cut}]"), ["corners", "three"]),
        (format!("{cube}\n{cut}, [1, 1, 0], [0, 1, 1]]"), ["corners", "one plane"]),
        (format!("{cube}\n{cut}, [1, 1, 0]]\nbody = 'its'"), ["its", "did you mean `it`"]),
        (format!("{cube}\nkind = 'rigid'\n{cut}, [1, 1, 0]]\nbody = 'it'"), ["body", "can be cut"]),
    ] {
        assert_says(&refusal(&text, &[]), &words);
    }
}
