#include "sillage-chem/src/rdkit/bridge.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include <DataStructs/ExplicitBitVect.h>
#include <GraphMol/Chirality.h>
#include <GraphMol/Fingerprints/MACCS.h>
#include <GraphMol/Fingerprints/MorganFingerprints.h>
#include <GraphMol/GraphMol.h>
#include <GraphMol/MolOps.h>
#include <GraphMol/SmilesParse/SmilesParse.h>
#include <GraphMol/SmilesParse/SmilesWrite.h>
#include <GraphMol/Substruct/SubstructMatch.h>
#include <RDGeneral/RDLog.h>
#include <RDGeneral/versions.h>

#include "sillage-chem/src/rdkit/mod.rs.h"

namespace sillage {
namespace {

// Rewrites S+ O- as S=O, as RDKit itself unifies the two spellings of a nitro group.
void unify_sulfoxides(RDKit::RWMol &mol) {
  for (auto *bond : mol.bonds()) {
    auto *sulfur = bond->getBeginAtom();
    auto *oxygen = bond->getEndAtom();
    if (sulfur->getAtomicNum() == 8) {
      std::swap(sulfur, oxygen);
    }
    if (sulfur->getAtomicNum() == 16 && sulfur->getFormalCharge() > 0 &&
        oxygen->getAtomicNum() == 8 && oxygen->getFormalCharge() == -1) {
      sulfur->setFormalCharge(sulfur->getFormalCharge() - 1);
      oxygen->setFormalCharge(0);
      bond->setBondType(RDKit::Bond::DOUBLE);
    }
  }
}

std::unique_ptr<RDKit::RWMol> parse(rust::Str smiles) {
  configure();
  std::unique_ptr<RDKit::RWMol> mol(RDKit::SmilesToMol(std::string(smiles), 0, false));
  if (!mol) {
    throw std::invalid_argument("its SMILES syntax is not valid");
  }
  bool has_hydrogen_atoms = false;
  for (auto *atom : mol->atoms()) {
    atom->setAtomMapNum(0);
    // RDKit does not write the configuration of a metal complex the same way twice.
    if (atom->getChiralTag() > RDKit::Atom::CHI_TETRAHEDRAL_CCW) {
      atom->setChiralTag(RDKit::Atom::CHI_UNSPECIFIED);
    }
    has_hydrogen_atoms |= atom->getAtomicNum() == 1;
  }
  unify_sulfoxides(*mol);
  const auto name = [&](unsigned int index) {
    return "atom " + std::to_string(index + 1) + " (" + mol->getAtomWithIdx(index)->getSymbol() + ")";
  };
  try {
    RDKit::MolOps::sanitizeMol(*mol);
    // An atom that is written as aromatic, and proves not to be, has not had its valence checked.
    mol->updatePropertyCache(true);
  } catch (const RDKit::AtomValenceException &error) {
    throw std::invalid_argument(name(error.getAtomIdx()) + " has more bonds than its valence allows");
  } catch (const RDKit::AtomKekulizeException &error) {
    throw std::invalid_argument(name(error.getAtomIdx()) + " is written as aromatic but is in no ring");
  } catch (const RDKit::KekulizeException &) {
    throw std::invalid_argument("an aromatic ring has no Kekulé form (a pyrrole nitrogen is written [nH])");
  }
  for (const auto *bond : mol->bonds()) {
    if (bond->getBondType() == RDKit::Bond::AROMATIC && !(bond->getIsAromatic() && mol->getRingInfo()->numBondRings(bond->getIdx()))) {
      throw std::invalid_argument("a bond is written as aromatic but is in no aromatic ring");
    }
  }
  if (has_hydrogen_atoms) {
    RDKit::MolOps::removeHs(*mol);
  }
  RDKit::MolOps::assignStereochemistry(*mol, true);
  return mol;
}

Chirality chirality(const RDKit::Atom &atom) {
  switch (atom.getChiralTag()) {
  case RDKit::Atom::CHI_TETRAHEDRAL_CW:
    return Chirality::Clockwise;
  case RDKit::Atom::CHI_TETRAHEDRAL_CCW:
    return Chirality::Anticlockwise;
  default:
    return Chirality::Unspecified;
  }
}

Hybridization hybridization(const RDKit::Atom &atom) {
  switch (atom.getHybridization()) {
  case RDKit::Atom::SP:
    return Hybridization::Sp;
  case RDKit::Atom::SP2:
    return Hybridization::Sp2;
  case RDKit::Atom::SP3:
    return Hybridization::Sp3;
  default:
    return Hybridization::Other;
  }
}

Slant slant(const RDKit::Bond &bond) {
  switch (bond.getBondDir()) {
  case RDKit::Bond::ENDUPRIGHT:
    return Slant::Up;
  case RDKit::Bond::ENDDOWNRIGHT:
    return Slant::Down;
  default:
    return Slant::Level;
  }
}

Geometry geometry(const RDKit::Bond &bond) {
  switch (bond.getStereo()) {
  case RDKit::Bond::STEREOE:
    return Geometry::E;
  case RDKit::Bond::STEREOZ:
    return Geometry::Z;
  default:
    return Geometry::Unspecified;
  }
}

std::vector<RDKit::MatchVectType> search(const RDKit::ROMol &mol, const RDKit::ROMol &query,
                                         std::uint32_t limit, bool distinct) {
  RDKit::SubstructMatchParameters parameters;
  parameters.maxMatches = limit;
  parameters.uniquify = distinct;
  parameters.useChirality = true;
  return RDKit::SubstructMatch(mol, query, parameters);
}

const RDKit::Bond &find(const RDKit::ROMol &mol, const Bond &bond) {
  const auto *found = mol.getBondBetweenAtoms(bond.begin, bond.end);
  if (!found) {
    throw std::invalid_argument("it reads the molecule's SMILES with other bonds");
  }
  return *found;
}

using MorganCounts = std::unique_ptr<RDKit::SparseIntVect<std::uint32_t>>;

} // namespace

void configure() {
  [[maybe_unused]] static const bool done = [] {
    boost::logging::disable_logs("rdApp.*");
    // The other perception labels double bonds cis and trans by atom order, not E and Z.
    RDKit::Chirality::setUseLegacyStereoPerception(true);
    // The ring finder of 2026.09 counts one more ring in cages such as copaene than the models learned from.
    // Older versions have no function to choose with, and pass over the variable.
    setenv("RDK_USE_LEGACY_RING_FINDING", "1", 1);
    return true;
  }();
}

Mol::Mol(std::unique_ptr<RDKit::RWMol> mol) : mol_(std::move(mol)) {}
Mol::~Mol() = default;

double mass(std::uint8_t element, std::uint16_t isotope) {
  RDKit::Atom atom(element);
  atom.setIsotope(isotope);
  return atom.getMass();
}

std::unique_ptr<Mol> from_smiles(rust::Str smiles) { return std::make_unique<Mol>(parse(smiles)); }

std::unique_ptr<Mol> from_smarts(rust::Str smarts) {
  configure();
  std::unique_ptr<RDKit::RWMol> query(RDKit::SmartsToMol(std::string(smarts)));
  if (!query) {
    throw std::invalid_argument("its syntax is not valid");
  }
  return std::make_unique<Mol>(std::move(query));
}

rust::String assemble(rust::Slice<const Atom> atoms, rust::Slice<const Join> bonds,
                      rust::Slice<const Twist> twists) {
  configure();
  RDKit::RWMol mol;
  for (const auto &given : atoms) {
    RDKit::Atom atom(given.element);
    atom.setIsotope(given.isotope);
    atom.setFormalCharge(given.charge);
    atom.setNumExplicitHs(given.hydrogens);
    atom.setNoImplicit(true);
    if (given.chirality != Chirality::Unspecified) {
      atom.setChiralTag(given.chirality == Chirality::Clockwise ? RDKit::Atom::CHI_TETRAHEDRAL_CW
                                                                : RDKit::Atom::CHI_TETRAHEDRAL_CCW);
    }
    mol.addAtom(&atom);
  }
  for (const auto &bond : bonds) {
    mol.addBond(bond.begin, bond.end, static_cast<RDKit::Bond::BondType>(bond.order));
  }
  RDKit::MolOps::sanitizeMol(mol);
  for (const auto &[ends, cis] : twists) {
    auto *bond = mol.getBondBetweenAtoms(ends[1], ends[2]);
    if (bond && bond->getBondType() == RDKit::Bond::DOUBLE) {
      bond->setStereoAtoms(ends[0], ends[3]);
      bond->setStereo(cis ? RDKit::Bond::STEREOCIS : RDKit::Bond::STEREOTRANS);
    }
  }
  if (!twists.empty()) {
    RDKit::MolOps::setDoubleBondNeighborDirections(mol);
  }
  RDKit::MolOps::assignStereochemistry(mol, true, true);
  return RDKit::MolToSmiles(mol);
}

rust::String version() { return RDKit::rdkitVersion; }

std::uint32_t Mol::size() const { return mol_->getNumAtoms(); }

void Mol::check_atom(std::uint32_t atom) const {
  if (atom >= size()) {
    throw std::out_of_range("there is no atom " + std::to_string(atom) + " among " + std::to_string(size()));
  }
}

Spelling Mol::spelling() const {
  Spelling spelling{.smiles = RDKit::MolToSmiles(*mol_), .order = {}};
  spelling.order.reserve(mol_->getNumAtoms());
  for (const auto atom : mol_->getProp<std::vector<unsigned int>>(RDKit::common_properties::_smilesAtomOutputOrder)) {
    spelling.order.push_back(atom);
  }
  return spelling;
}

std::uint8_t Mol::aromatic_rings() const {
  const auto is_aromatic = [&](int bond) { return mol_->getBondWithIdx(bond)->getIsAromatic(); };
  return std::ranges::count_if(mol_->getRingInfo()->bondRings(),
                               [&](const auto &ring) { return std::ranges::all_of(ring, is_aromatic); });
}

rust::Vec<Atom> Mol::atoms() const {
  const auto &rings = *mol_->getRingInfo();
  rust::Vec<Atom> atoms;
  atoms.reserve(mol_->getNumAtoms());
  for (const auto *atom : mol_->atoms()) {
    atoms.push_back(Atom{
        .element = static_cast<std::uint8_t>(atom->getAtomicNum()),
        .isotope = static_cast<std::uint16_t>(atom->getIsotope()),
        .charge = static_cast<std::int8_t>(atom->getFormalCharge()),
        .hydrogens = static_cast<std::uint8_t>(atom->getTotalNumHs()),
        .valence = static_cast<std::uint8_t>(atom->getTotalValence()),
        .radical = atom->getNumRadicalElectrons() > 0,
        .aromatic = atom->getIsAromatic(),
        .hybridization = hybridization(*atom),
        .chirality = chirality(*atom),
        .smallest_ring = static_cast<std::uint8_t>(rings.minAtomRingSize(atom->getIdx())),
        .rings = static_cast<std::uint8_t>(rings.numAtomRings(atom->getIdx())),
    });
  }
  return atoms;
}

rust::Vec<Bond> Mol::bonds() const {
  const auto &rings = *mol_->getRingInfo();
  rust::Vec<Bond> bonds;
  bonds.reserve(mol_->getNumBonds());
  for (const auto *bond : mol_->bonds()) {
    bonds.push_back(Bond{
        .begin = static_cast<std::uint16_t>(bond->getBeginAtomIdx()),
        .end = static_cast<std::uint16_t>(bond->getEndAtomIdx()),
        .order = static_cast<std::uint8_t>(bond->getBondTypeAsDouble()),
        .aromatic = bond->getIsAromatic(),
        .conjugated = bond->getIsConjugated(),
        .smallest_ring = static_cast<std::uint8_t>(rings.minBondRingSize(bond->getIdx())),
        .slant = slant(*bond),
        .geometry = geometry(*bond),
    });
  }
  return bonds;
}

rust::Vec<std::uint8_t> Mol::kekule_orders(rust::Slice<const Bond> bonds) const {
  const auto form = kekule_form(*mol_);
  rust::Vec<std::uint8_t> orders;
  for (const auto &bond : bonds) {
    orders.push_back(form[find(*mol_, bond).getIdx()]);
  }
  return orders;
}

double Mol::weight() const {
  const double hydrogen = RDKit::PeriodicTable::getTable()->getAtomicWeight(1);
  double weight = 0;
  for (const auto *atom : mol_->atoms()) {
    weight += atom->getMass() + atom->getTotalNumHs() * hydrogen;
  }
  return weight;
}

std::uint32_t Mol::unpaired_electrons() const {
  std::uint32_t electrons = 0;
  for (const auto *atom : mol_->atoms()) {
    // Only older versions of RDKit find radicals on a bonded metal that has no usual valence.
    const int valence = RDKit::PeriodicTable::getTable()->getDefaultValence(atom->getAtomicNum());
    if (valence >= 0 || atom->getDegree() == 0) {
      electrons += atom->getNumRadicalElectrons();
    }
  }
  return electrons;
}

rust::Vec<Ring> Mol::rings() const {
  rust::Vec<Ring> rings;
  for (const auto &atoms : mol_->getRingInfo()->atomRings()) {
    Ring ring;
    for (const int atom : atoms) {
      ring.atoms.push_back(static_cast<std::uint32_t>(atom));
    }
    rings.push_back(std::move(ring));
  }
  return rings;
}

rust::Vec<Environment> Mol::environments(std::uint32_t radius) const {
  RDKit::MorganFingerprints::BitInfoMap places;
  const MorganCounts found(RDKit::MorganFingerprints::getFingerprint(
      *mol_, radius, nullptr, nullptr, false, true, true, false, &places));
  rust::Vec<Environment> environments;
  for (const auto &[id, centres] : places) {
    for (const auto &[centre, reach] : centres) {
      environments.push_back(Environment{.id = id, .centre = centre, .radius = reach});
    }
  }
  return environments;
}

rust::Vec<std::uint32_t> Mol::maccs() const {
  const std::unique_ptr<ExplicitBitVect> bits(RDKit::MACCSFingerprints::getFingerprintAsBitVect(*mol_));
  rust::Vec<std::uint32_t> keys;
  for (std::uint32_t key = 1; key < bits->getNumBits(); ++key) {
    if (bits->getBit(key)) {
      keys.push_back(key);
    }
  }
  return keys;
}

std::uint32_t Mol::count(const Mol &query, std::uint32_t limit) const {
  return search(*mol_, *query.mol_, limit, limit > 1).size();
}

rust::Vec<std::uint32_t> Mol::matches(const Mol &query, std::uint32_t limit, bool distinct) const {
  rust::Vec<std::uint32_t> atoms;
  for (const auto &match : search(*mol_, *query.mol_, limit, distinct)) {
    for (const auto &[_, atom] : match) {
      atoms.push_back(atom);
    }
  }
  return atoms;
}

rust::String Mol::fragment(rust::Slice<const std::uint32_t> atoms,
                           rust::Slice<const Bond> bonds,
                           rust::Slice<const rust::String> symbols) const {
  for (const auto atom : atoms) {
    check_atom(atom);
  }
  if (symbols.size() != size()) {
    throw std::invalid_argument("a fragment needs a symbol for each atom of its molecule");
  }
  const std::vector<int> atom_list(atoms.begin(), atoms.end());
  std::vector<int> bond_list;
  for (const auto &bond : bonds) {
    if (std::ranges::count(atoms, bond.begin) == 0 || std::ranges::count(atoms, bond.end) == 0) {
      throw std::out_of_range("a bond of a fragment ends outside it");
    }
    bond_list.push_back(find(*mol_, bond).getIdx());
  }
  std::vector<std::string> symbol_list;
  for (const auto &symbol : symbols) {
    symbol_list.emplace_back(symbol);
  }
  RDKit::SmilesWriteParams parameters;
  parameters.doIsomericSmiles = false;
  parameters.allBondsExplicit = true;
  return RDKit::MolFragmentToSmiles(*mol_, parameters, atom_list, &bond_list, &symbol_list);
}

} // namespace sillage
