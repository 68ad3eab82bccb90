#include "sillage/src/chem/rdkit/bridge.h"

#include <stdexcept>
#include <string>

#include <GraphMol/Depictor/RDDepictor.h>
#include <GraphMol/FileParsers/FileParsers.h>
#include <GraphMol/GraphMol.h>
#include <GraphMol/SmilesParse/SmilesWrite.h>

#include "sillage/src/chem/rdkit/mod.rs.h"

namespace sillage {

rust::String molfile_to_smiles(rust::Str molfile) {
  configure();
  const std::unique_ptr<RDKit::RWMol> mol(RDKit::MolBlockToMol(std::string(molfile) + "\n"));
  if (!mol) {
    throw std::invalid_argument("its syntax is not valid");
  }
  for (const auto *bond : mol->bonds()) {
    if (bond->hasQuery()) {
      throw std::invalid_argument("it has a query bond");
    }
  }
  for (const auto *atom : mol->atoms()) {
    // A list of elements would otherwise be written as the first of them.
    if (atom->hasQuery() && atom->getAtomicNum() > 0) {
      throw std::invalid_argument("it has a query atom");
    }
  }
  return RDKit::MolToSmiles(*mol);
}

namespace {

/// Whether the coordinates show the configuration that a double bond has.
bool is_drawn_right(const RDKit::Bond &bond, const RDKit::Conformer &drawing) {
  const auto &ends = bond.getStereoAtoms();
  if (bond.getStereo() <= RDKit::Bond::STEREOANY || ends.size() != 2) {
    return false;
  }
  const auto origin = drawing.getAtomPos(bond.getBeginAtomIdx());
  const auto axis = drawing.getAtomPos(bond.getEndAtomIdx()) - origin;
  const auto side = [&](int atom) { return axis.crossProduct(drawing.getAtomPos(atom) - origin).z; };
  const bool cis = bond.getStereo() == RDKit::Bond::STEREOZ || bond.getStereo() == RDKit::Bond::STEREOCIS;
  return cis == (side(ends[0]) * side(ends[1]) > 0);
}

} // namespace

rust::String Mol::molfile() const {
  RDKit::RWMol copy(*mol_);
  const auto &drawing = copy.getConformer(RDDepict::compute2DCoords(copy));
  // A large ring is drawn as a circle, which a reader would take for cis double bonds.
  for (auto *bond : copy.bonds()) {
    if (bond->getBondType() == RDKit::Bond::DOUBLE && copy.getRingInfo()->minBondRingSize(bond->getIdx()) >= 8 &&
        !is_drawn_right(*bond, drawing)) {
      bond->setStereo(RDKit::Bond::STEREOANY);
      bond->setBondDir(RDKit::Bond::EITHERDOUBLE);
    }
  }
  return RDKit::MolToMolBlock(copy);
}

} // namespace sillage
